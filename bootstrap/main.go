// Bootstrap builds the compiler from its source and shows that it reproduces itself:
//
//	stage0 (Go)  compiles the compiler's source  →  the stage 1 compiler
//	stage 1      compiles the same source        →  stage1 output  →  the stage 2 compiler
//	stage 2      compiles the same source        →  stage2 output
//
// The two outputs and the committed snapshot must be equal, byte for byte. It runs in the root of
// the checkout, and does not import the snapshot, so a broken one can always be replaced.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/alecthomas/kong"

	"flang/internal/toolchain"
)

const snapshotFolder = "stage1/internal"

type bootstrap struct {
	Snapshot string `default:"${snapshot}" placeholder:"DIR" help:"The snapshot to compare with, or to write."`
	Output   string `short:"o" default:"bin/flang" placeholder:"BIN" help:"Where to leave the compiler."`
	Write    bool   `help:"Stop after stage 1, and make its output the snapshot."`
}

func main() {
	var b bootstrap
	context := kong.Parse(&b, kong.Name("bootstrap"), kong.Vars{"snapshot": snapshotFolder})
	context.FatalIfErrorf(b.run(os.Stdout))
}

func (b bootstrap) run(out io.Writer) error {
	scratch, err := os.MkdirTemp("", "flang-bootstrap-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	s := stages{scratch: scratch}
	if !b.Write {
		defer s.buildAhead()()
	}

	err = timed(out, step{"stage0 builds the stage 1 compiler", s.buildFirst}, step{"stage 1 compiles the compiler", s.runFirst})
	if err != nil {
		return err
	}
	if b.Write {
		fmt.Fprintf(out, "%s  %s\n", digest(s.first), b.Snapshot)
		return toolchain.Write(b.Snapshot, s.first)
	}
	err = timed(out, step{"go builds the stage 2 compiler", s.buildSecond}, step{"stage 2 compiles the compiler", s.runSecond})
	if err != nil {
		return err
	}
	snapshot, err := readFolder(b.Snapshot)
	if err != nil {
		return err
	}
	if err := verify(out, output{"stage1", s.first}, output{"stage2", s.second}, output{b.Snapshot, snapshot}); err != nil {
		return err
	}
	return install(s.secondCompiler(), b.Output)
}

type step struct {
	title string
	run   func() error
}

func timed(out io.Writer, steps ...step) error {
	for _, step := range steps {
		start := time.Now()
		if err := step.run(); err != nil {
			return fmt.Errorf("%s: %w", step.title, err)
		}
		fmt.Fprintf(out, "%-36s %5.1f s\n", step.title, time.Since(start).Seconds())
	}
	return nil
}

func verify(out io.Writer, first, second, snapshot output) error {
	for _, o := range []output{first, second, snapshot} {
		fmt.Fprintf(out, "%s  %s\n", digest(o.files), o.name)
	}
	if showDifference(out, first, second) {
		return errors.New("stage1 != stage2: the compiler does not reproduce itself")
	}
	if showDifference(out, snapshot, first) {
		return fmt.Errorf("%s is stale: run `make stage1`", snapshot.name)
	}
	fmt.Fprintf(out, "stage1 == stage2: identical, and so is %s\n", snapshot.name)
	return nil
}

// install goes by a rename, which works even while the old binary is running.
func install(binary, target string) error {
	data, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(target+".new", data, 0o777); err != nil {
		return err
	}
	return os.Rename(target+".new", target)
}
