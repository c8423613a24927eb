//go:build unix

package main

import (
	"fmt"
	"strconv"
)

const (
	listsSource = "bench/programs/lists.flang"
	listSize    = 300_000
)

// lists does n operations on a list of n items, at two sizes. Operations of constant cost give a
// ratio near 10, or less where starting up counts; operations that copy the list give 100.
func (b bench) lists(scratch string) error {
	built, err := b.build(listsSource, scratch)
	if err != nil {
		return err
	}
	fmt.Printf("list   target %9d s %9d s  ratio  peak MiB\n", listSize, 10*listSize)
	for _, use := range []string{"Stack", "Fork"} {
		for _, target := range []struct {
			name string
			call program
		}{{b.Target, built}, {"vm", b.onVM(listsSource)}} {
			at := func(n int) job { return target.call(use, strconv.Itoa(n), strconv.Itoa(2*n)) }
			small, large, err := race(at(listSize), at(10*listSize))
			if err != nil {
				return err
			}
			fmt.Printf("%-7s%-6s%12.3f%12.3f%7.1f%10.0f\n",
				use, target.name, small.seconds, large.seconds, large.seconds/small.seconds, large.megabytes)
		}
	}
	fmt.Println()
	return nil
}
