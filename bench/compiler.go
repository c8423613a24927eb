//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	compilerEntry = "self/compiler.flang"
	// peerPackage is what Go's compiler is timed on: a type checker of about our size.
	peerPackage    = "go/types"
	everydaySource = "bench/programs/league.flang"
	// checkRounds is more than rounds, because so short a run is noisy.
	checkRounds = 21
)

// selfCompile races the compiler on its own source against Go's compiler on peerPackage.
func (b bench) selfCompile(scratch string) error {
	ourFiles, err := b.compilerFiles()
	if err != nil {
		return err
	}
	peer, theirFiles, err := peerCompile(scratch)
	if err != nil {
		return err
	}
	ourLines, err := countLines(ourFiles...)
	if err != nil {
		return err
	}
	theirLines, err := countLines(theirFiles...)
	if err != nil {
		return err
	}
	out := filepath.Join(scratch, "self")
	emit := job{command: []string{b.Flang, "emit", compilerEntry, "--target", "go", "--no-format", "--out", out}}
	ours, theirs, err := race(emit, peer)
	if err != nil {
		return err
	}
	const row = "%-26s%7.0f%7.2f%7.2f%9.0f%10.0f\n"
	fmt.Println("compiler                    lines      s  CPU s  lines/s  peak MiB")
	fmt.Printf(row, "flang on itself", ourLines, ours.seconds, ours.cpu, ourLines/ours.seconds, ours.megabytes)
	fmt.Printf(row, "Go on "+peerPackage, theirLines, theirs.seconds, theirs.cpu, theirLines/theirs.seconds, theirs.megabytes)
	fmt.Printf("flang compiles %.2f times the lines a second (%.2f by CPU time)\n\n",
		ourLines/ours.seconds/(theirLines/theirs.seconds), ourLines/ours.cpu/(theirLines/theirs.cpu))
	return nil
}

// compilerFiles are those that the entry reaches, as the ledger lists them.
func (b bench) compilerFiles() (files []string, err error) {
	run, err := measure("", b.Flang, "check", "--proof", "ledger", "--json", "--imports", compilerEntry)
	if err != nil {
		return nil, err
	}
	var ledger struct{ Modules []struct{ File string } }
	if err := json.Unmarshal([]byte(run.output), &ledger); err != nil {
		return nil, err
	}
	for _, module := range ledger.Modules {
		files = append(files, module.File)
	}
	return files, nil
}

// peerCompile builds the imports of peerPackage, and gives the job that compiles it alone.
func peerCompile(scratch string) (compile job, files []string, err error) {
	const importLine = "{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}"
	imports, err := measure("", "go", "list", "-deps", "-export", "-f", importLine, peerPackage)
	if err != nil {
		return compile, nil, err
	}
	config := filepath.Join(scratch, "importcfg")
	if err := os.WriteFile(config, []byte(imports.output), 0o644); err != nil {
		return compile, nil, err
	}
	listed, err := measure("", "go", "list", "-f", "{{range .GoFiles}}{{$.Dir}}/{{.}}\n{{end}}", peerPackage)
	if err != nil {
		return compile, nil, err
	}
	files = strings.Split(listed.output, "\n")
	object := filepath.Join(scratch, "peer.o")
	command := []string{"go", "tool", "compile", "-std", "-p", peerPackage, "-importcfg", config, "-o", object}
	return job{command: append(command, files...)}, files, nil
}

// countLines counts line breaks, so comments and blank lines count in either language.
func countLines(files ...string) (float64, error) {
	lines := 0
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return 0, err
		}
		lines += bytes.Count(text, []byte("\n"))
	}
	return float64(lines), nil
}

// check times the whole command on a small file: starting up, the library, proofs and examples.
func (b bench) check(string) error {
	lines, err := countLines(everydaySource)
	if err != nil {
		return err
	}
	runs := make([]measurement, checkRounds)
	for i := range runs {
		if runs[i], err = measure("", b.Flang, "check", everydaySource); err != nil {
			return err
		}
	}
	run := median(runs)
	fmt.Printf("check of %.0f lines that import the library: %.0f ms, %.0f ms of CPU, peak %.0f MiB\n\n",
		lines, 1000*run.seconds, 1000*run.cpu, run.megabytes)
	return nil
}

// bootstrap runs twice, and the first run warms Go's cache. It uses the checkout, not b.Flang.
func (bench) bootstrap(scratch string) (err error) {
	var runs [2]measurement
	for i := range runs {
		if runs[i], err = measure("", "go", "run", "./bootstrap", "-o", filepath.Join(scratch, "flang")); err != nil {
			return err
		}
	}
	fmt.Printf("bootstrap: %.1f s with a warm Go cache, after %.1f s with the cache as it was\n\n",
		runs[1].seconds, runs[0].seconds)
	return nil
}
