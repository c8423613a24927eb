//go:build unix

// Bench measures the compiler, and the code that it emits, against peers timed in the same run.
// It runs in the root of the checkout, and wants an idle machine.
package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"flang/internal/toolchain"
)

type bench struct {
	Flang  string   `default:"bin/flang" placeholder:"BIN" help:"The compiler to measure."`
	Target string   `default:"go" enum:"${targets}" help:"The target of the kernels and lists: ${enum}."`
	Rounds uint8    `default:"3" help:"How often each command is timed."`
	Store  string   `placeholder:"URL" help:"An empty PostgreSQL database, for durable turns."`
	Only   []string `arg:"" optional:"" help:"What to measure (default: all): ${parts}, or names of kernels."`
}

// parts run in this order. A child's peak memory is never below its parent's, so those that make
// this process grow come last.
var parts = []struct {
	name string
	run  func(b bench, scratch string) error
}{
	{"kernels", bench.kernels},
	{"lists", bench.lists},
	{"documents", bench.documents},
	{"exact", bench.exact},
	{"actors", bench.actors},
	{"store", bench.store},
	{"vm", bench.vm},
	{"check", bench.check},
	{"folders", bench.folders},
	{"editor", bench.editor},
	{"bootstrap", bench.bootstrap},
	{"self", bench.selfCompile},
	{"scale", bench.scale},
	{"processes", bench.processes},
	{"prover", bench.proverShare},
}

func partNames() (names []string) {
	for _, part := range parts {
		names = append(names, part.name)
	}
	return names
}

func main() {
	var b bench
	context := kong.Parse(&b, kong.Name("bench"),
		kong.Vars{"parts": strings.Join(partNames(), ", "), "targets": strings.Join(toolchain.Names(), ",")})
	context.FatalIfErrorf(b.run())
}

func (b bench) run() error {
	rounds = max(1, int(b.Rounds))
	kernels, err := readKernels()
	if err != nil {
		return err
	}
	chosen := map[string]bool{}
	for _, name := range b.Only {
		switch {
		case slices.Contains(partNames(), name):
			chosen[name] = true
		case slices.ContainsFunc(kernels, func(k kernel) bool { return k.name == name }):
			chosen["kernels"] = true
		default:
			return fmt.Errorf("%q is neither a benchmark nor a kernel (see --help)", name)
		}
	}
	scratch, err := os.MkdirTemp("", "flang-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	for _, part := range parts {
		if len(chosen) == 0 || chosen[part.name] {
			if err := part.run(b, scratch); err != nil {
				return fmt.Errorf("%s: %w", part.name, err)
			}
		}
	}
	return nil
}
