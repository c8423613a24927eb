//go:build unix

package main

import (
	"fmt"
	"strconv"
)

const (
	documentsSource = "bench/programs/documents.flang"
	documentsPeer   = "bench/programs/documents.py"
)

// documents reads and prints JSON with the library, at 6 MB and at 24 MB. Linear time gives a ratio near 4.
func (b bench) documents(scratch string) error {
	built, err := b.build(documentsSource, scratch)
	if err != nil {
		return err
	}
	fmt.Println("JSON     by          6 MB s     24 MB s  ratio  peak MiB")
	for _, shape := range []struct {
		name  string
		items int
	}{{"Records", 152_000}, {"Digits", 12_000_000}} {
		small, large := strconv.Itoa(shape.items/4), strconv.Itoa(shape.items)
		// The peer goes first, and gives the lengths that the others must get.
		lengths := map[string]string{}
		peer := func(function, n, _ string) job { return job{command: []string{"python3", documentsPeer, function, n}} }
		for _, reader := range []struct {
			name string
			call program
		}{{"python", peer}, {b.Target, built}, {"vm", b.onVM(documentsSource)}} {
			at := func(n string) job { return reader.call(shape.name, n, lengths[n]) }
			first, second, err := race(at(small), at(large))
			if err != nil {
				return err
			}
			if len(lengths) == 0 {
				if first.output == "-1" || second.output == "-1" {
					return fmt.Errorf("%s changed the text of %s", documentsPeer, shape.name)
				}
				lengths[small], lengths[large] = first.output, second.output
			}
			fmt.Printf("%-9s%-6s%12.3f%12.3f%7.1f%10.0f\n",
				shape.name, reader.name, first.seconds, second.seconds, second.seconds/first.seconds, second.megabytes)
		}
	}
	fmt.Println()
	return nil
}
