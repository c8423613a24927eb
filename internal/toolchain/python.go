package toolchain

import (
	"os/exec"
	"slices"
	"strings"

	"flang/base/source"
)

// Python compiles a package as it first runs it, and takes any warning for an error.
var Python = Toolchain{
	Name:     "python",
	tools:    []string{"python3"},
	install:  "install Python 3.10 or later from https://www.python.org/downloads/",
	versions: [][]string{{"python3", "-VV"}},
	// The package imports itself by relative names, so every one can be started under the same name.
	build: func(_ cache, project []source.File, folder string) error {
		renamed := slices.Clone(project)
		for i, file := range project {
			if _, inner, isInPackage := strings.Cut(file.Path, "/"); isInPackage {
				renamed[i].Path = "program/" + inner
			}
		}
		return Write(folder, renamed)
	},
	start: func(folder string) *exec.Cmd {
		command := exec.Command("python3", "-E", "-S", "-W", "error", "-m", "program")
		command.Dir = folder
		return command
	},
	exhaustion: "MemoryError",
}
