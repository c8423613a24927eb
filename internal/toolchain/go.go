package toolchain

import (
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"flang/base/source"
)

// Go builds a native binary.
var Go = Toolchain{
	Name:     "go",
	tools:    []string{"go"},
	install:  "install Go 1.26 or later from https://go.dev/dl/",
	versions: [][]string{{"go", "version"}},
	build: func(_ cache, project []source.File, folder string) error {
		return BuildGo(project, filepath.Join(folder, "runner.exe"), "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	},
	start:      func(folder string) *exec.Cmd { return exec.Command(filepath.Join(folder, "runner.exe")) },
	overflow:   "stack overflow",
	exhaustion: "out of memory",
}

// BuildGo compiles a project's runner to a binary. GOOS and GOARCH apply, and then the given settings.
func BuildGo(project []source.File, binary string, settings ...string) error {
	binary, err := filepath.Abs(binary)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "flang-build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := Write(folder, project); err != nil {
		return err
	}
	settings = append([]string{"GOWORK=off", "GOFLAGS=-mod=mod", "CGO_ENABLED=0"}, settings...)
	// Without -trimpath the temporary folder's name would defeat Go's own cache.
	return run(folder, settings, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "./cmd/runner")
}

// Format gives the project with its Go files as gofmt would leave them.
func Format(project []source.File) ([]source.File, error) {
	formatted := slices.Clone(project)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range project {
		if path.Ext(file.Path) != ".go" {
			continue
		}
		group.Go(func() error {
			text, err := format.Source([]byte(file.Text))
			if err != nil {
				return fmt.Errorf("the emitted %s is not Go: %w", file.Path, err)
			}
			formatted[i].Text = string(text)
			return nil
		})
	}
	return formatted, group.Wait()
}
