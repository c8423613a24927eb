package toolchain

import (
	"testing"

	"flang/base/runner"
	"flang/base/source"
)

// fragile is a runner that answers true, until it is asked for «Overflow».
var fragile = []source.File{
	{Path: "go.mod", Text: "module fragile\n\ngo 1.26\n"},
	{Path: "cmd/runner/main.go", Text: `package main

import ("bufio"; "os"; "runtime/debug"; "strings")

func forever() int { return forever() + 1 }

func main() {
	debug.SetMaxStack(1 << 20)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if strings.Contains(lines.Text(), "Overflow") {
			forever()
		}
		os.Stdout.WriteString("{\"ok\":true,\"value\":true}\n")
	}
}
`},
}

func TestACrashFailsOneRequest(t *testing.T) {
	t.Setenv("FLANG_CACHE", t.TempDir())
	replies, err := runner.Ask(Go, fragile, []runner.Request{{Function: "A"}, {Function: "Overflow"}, {Function: "B"}})
	if err != nil || len(replies) != 3 || !replies[0].OK || replies[1].Code != "FLANG_RECURSION_LIMIT" || !replies[2].OK {
		t.Errorf("got %+v, %v", replies, err)
	}
}
