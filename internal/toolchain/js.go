package toolchain

import (
	"os/exec"
	"path/filepath"

	"flang/base/source"
)

// JavaScript has nothing to build, and runs on Node.js.
var JavaScript = Toolchain{
	Name:       "js",
	tools:      []string{"node"},
	install:    "install Node.js 18 or later from https://nodejs.org/",
	versions:   [][]string{{"node", "--version"}},
	build:      func(_ cache, project []source.File, folder string) error { return Write(folder, project) },
	start:      func(folder string) *exec.Cmd { return exec.Command("node", filepath.Join(folder, "runner.js")) },
	exhaustion: "out of memory",
}
