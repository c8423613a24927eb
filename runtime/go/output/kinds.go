package output

import (
	"bufio"
	"debug/buildinfo"
	"io"
	"regexp"
)

// The kinds. Each also knows the files of earlier releases. A journal is private to its owner, since it
// holds every message and all that orders have read.
var (
	SimJournal  = Kind{"a journal of flang sim", 0o600, begins(journalHeader + `"sim"`)}
	WorkJournal = Kind{"a journal of flang serve", 0o600, begins(journalHeader + `"work"`)}
	Diagram     = Kind{"a diagram of flang sim", 0o666, begins(
		`<svg xmlns=[^>]* font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="12">\s*<marker id="tip" `)}
	LedgerPage = Kind{"a web page of the ledger", 0o666, begins(
		`<!doctype html>\s*<html lang=en>(<meta [^>]*>\s*)+<title>Proof ledger</title>`)}
	Script = Kind{"a script of flang check --smt", 0o666, begins(`; Written by flang check --smt\.`)}
	Binary = Kind{"a binary of flang build", 0o777, isBuilt}
)

const journalHeader = `\{"format":"flang-journal","version":\d+,"mode":`

// BuiltModule is the Go module of every binary that flang build makes.
const BuiltModule = "flang.local/node"

func begins(pattern string) func(io.ReaderAt) bool {
	const longestOpening = 4096
	return func(content io.ReaderAt) bool {
		opening := bufio.NewReader(io.NewSectionReader(content, 0, longestOpening))
		return regexp.MustCompile(`\A\x{feff}?` + pattern).MatchReader(opening)
	}
}

func isBuilt(content io.ReaderAt) bool {
	built, err := buildinfo.Read(content)
	return err == nil && built.Path == BuiltModule+"/cmd/runner"
}
