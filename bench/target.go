//go:build unix

package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// ampleSteps is a limit that no benchmark reaches. Steps are still counted, as they are by default.
const ampleSteps = "1000000000000000"

// targets say how to build a program at the path out. Each gives the command that starts its
// runner; all runners speak one protocol.
var targets = map[string]func(flang, source, out string) (command []string, err error){
	"go": func(flang, source, out string) ([]string, error) {
		_, err := measure("", flang, "build", source, "-o", out)
		return []string{out}, err
	},
}

func targetNames() []string { return slices.Sorted(maps.Keys(targets)) }

// program gives the job that calls a function of one number, n, and must get the number want.
type program func(function, n, want string) job

func (b bench) build(source, scratch string) (program, error) {
	out := filepath.Join(scratch, strings.TrimSuffix(filepath.Base(source), ".flang"))
	command, err := targets[b.Target](b.Flang, source, out)
	return func(function, n, want string) job {
		request := fmt.Sprintf(`{"fn":%q,"args":[{"n":%q}],"steps":%q}`+"\n", function, n, ampleSteps)
		return job{command, request, fmt.Sprintf(`{"ok":true,"value":{"n":%q}}`, want)}
	}, err
}

// onVM compiles the source anew in every job.
func (b bench) onVM(source string) program {
	return func(function, n, want string) job {
		arguments := fmt.Sprintf(`{"n":%s}`, n)
		command := []string{b.Flang, "run", source, "--function", function, "--args", arguments, "--max-steps", ampleSteps}
		return job{command: command, want: want}
	}
}
