//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// timedTurns is how many more turns the longer of two runs takes.
const timedTurns = 1_000_000

// processes measures the seeded scheduler in emitted Go.
func (b bench) processes(scratch string) error {
	binary := filepath.Join(scratch, "crowd")
	if _, err := measure("", b.Flang, "build", "bench/processes/crowd.flang", "-o", binary); err != nil {
		return err
	}
	// A child's peak is never below its parent's, so this comes before the large replies are read.
	for _, turns := range []int{1_000_000, 10_000_000} {
		run, err := playCrowd(binary, 10, turns)
		if err != nil {
			return err
		}
		fmt.Printf("%d turns of 10 processes without a journal: peak %.1f MiB\n", turns, run.megabytes)
	}
	fmt.Println("processes  µs/turn  CPU µs/turn  peak MiB")
	for _, size := range []int{10, 1000, 100_000} {
		// Both runs spawn the crowd and print its states, so the difference is turns alone.
		var short, long []measurement
		for range rounds {
			before, err := playCrowd(binary, size, 3*size)
			if err != nil {
				return err
			}
			after, err := playCrowd(binary, size, 3*size+timedTurns)
			if err != nil {
				return err
			}
			short, long = append(short, before), append(long, after)
		}
		before, after := median(short), median(long)
		fmt.Printf("%9d%9.2f%13.2f%10.0f\n", size,
			(after.seconds-before.seconds)*1e6/timedTurns, (after.cpu-before.cpu)*1e6/timedTurns, after.megabytes)
	}
	fmt.Println()
	return nil
}

func playCrowd(binary string, size, turns int) (measurement, error) {
	request := fmt.Sprintf(`{"run":"%d","turns":"%d","processes":"%d","journal":"0"}`+"\n", size, turns, size+2)
	run, err := measure(request, binary)
	if err != nil {
		return run, err
	}
	for _, want := range []string{fmt.Sprintf(`"пробегов":"%d"`, turns), fmt.Sprintf(`"member %d"`, size-1), `"отказы":[]`} {
		if !strings.Contains(run.output, want) {
			return run, fmt.Errorf("the crowd of %d: no %s in %.300s", size, want, run.output)
		}
	}
	return run, nil
}
