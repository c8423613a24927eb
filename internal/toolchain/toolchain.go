// Package toolchain takes an emitted project the rest of the way: written to a folder, built by its
// language's own tools, kept by content, and run. Each language has a file here.
package toolchain

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"flang/base/source"
)

// Toolchain builds and starts the runners of one target.
type Toolchain struct {
	// Name is the target's name on the command line.
	Name string
	// tools are the programs that must be on the PATH, and install says how to get them.
	tools   []string
	install string
	// versions are the commands whose output tells one installation of the tools from another.
	versions [][]string
	// build leaves in a folder, which it is given empty, all that start needs. The folder then moves.
	build func(c cache, project []source.File, folder string) error
	start func(folder string) *exec.Cmd
	// overflow and exhaustion are what a runner prints if it dies for lack of stack, or of memory.
	overflow, exhaustion string
}

// All has a toolchain for each target.
var All = []Toolchain{
	Go,
	Elixir,
	Rust,
	JavaScript,
	Python,
	Java,
	CSharp,
	C,
}

// Names lists the targets.
func Names() []string {
	var names []string
	for _, t := range All {
		names = append(names, t.Name)
	}
	return names
}

// Named gives the toolchain of one of the [Names].
func Named(name string) Toolchain { return All[slices.Index(Names(), name)] }

// Missing is nil if the tools are installed, and otherwise says what to install.
func (t Toolchain) Missing() error {
	for _, tool := range t.tools {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("the %s target needs `%s`, which is not on the PATH; %s", t.Name, tool, t.install)
		}
	}
	return nil
}

// run runs a tool in a folder, with some more settings in its environment.
func run(folder string, settings []string, tool string, args ...string) error {
	command := exec.Command(tool, args...)
	command.Dir = folder
	command.Env = append(command.Environ(), settings...)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w\n%s", tool, strings.Join(args[:min(len(args), 1)], ""), err, output)
	}
	return nil
}
