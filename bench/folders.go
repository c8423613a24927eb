//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// linkFunctions is how many functions each module of a chain has.
const linkFunctions = 40

// folders times the check of many entries that import each other: the compiler's folders against its one entry, and
// chains of modules, whose time should grow in proportion to their length.
func (b bench) folders(scratch string) error {
	check := func(paths ...string) job { return job{command: append([]string{b.Flang, "check"}, paths...)} }
	all, one, err := race(check("self", "proof", "ledger", "emit"), check(compilerEntry))
	if err != nil {
		return err
	}
	fmt.Printf("check self proof ledger emit: %.2f s, %.2f times that of %s (the goal is at most 1.5)\n",
		all.seconds, all.seconds/one.seconds, compilerEntry)
	for _, count := range []int{25, 50, 100} {
		folder := filepath.Join(scratch, fmt.Sprint("chain-", count))
		if err := writeChain(folder, count); err != nil {
			return err
		}
		all, one, err := race(check(folder), check(filepath.Join(folder, linkName(count))))
		if err != nil {
			return err
		}
		fmt.Printf("a chain of %3d modules: the folder in %.2f s, its last entry in %.2f s\n",
			count, all.seconds, one.seconds)
	}
	fmt.Println()
	return nil
}

func linkName(position int) string { return fmt.Sprintf("link-%03d.flang", position) }

// writeChain writes modules of which each imports the one before it, plainly, and calls all its functions.
func writeChain(folder string, count int) error {
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	for position := 1; position <= count; position++ {
		var text strings.Builder
		fmt.Fprintf(&text, "module «Link %d»\n", position)
		if position > 1 {
			fmt.Fprintf(&text, "  uses «Link %d»\n", position-1)
		}
		for i := range linkFunctions {
			last := "0"
			if position > 1 {
				last = fmt.Sprintf("«Sum %d.%d» of items", position-1, i)
			}
			fmt.Fprintf(&text, linkFunction, fmt.Sprintf("«Sum %d.%d»", position, i), last)
		}
		if err := os.WriteFile(filepath.Join(folder, linkName(position)), []byte(text.String()), 0o644); err != nil {
			return err
		}
	}
	return nil
}

const linkFunction = `
total function %[1]s accepts items: list number returns number
  example «two items»
    given items equals [1, 2]
    expected 3
  if empty items then %[2]s else (head items) plus (%[1]s of (tail items))
`
