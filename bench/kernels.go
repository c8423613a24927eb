//go:build unix

package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// kernel is a workload written as a user would, in kernels/NAME.flang. Its «Main» of size gives the
// same checksum as the hand-written Go of the same algorithm in twin/.
type kernel struct{ name, size, checksum string }

func (b bench) kernels(scratch string) error {
	kernels, err := b.chosenKernels()
	if err != nil || len(kernels) == 0 {
		return err
	}
	twin := filepath.Join(scratch, "twin")
	if _, err := measure("", "go", "build", "-o", twin, "./bench/twin"); err != nil {
		return err
	}
	fmt.Println("kernel     ratio  flang s   twin s  flang MiB  twin MiB")
	product, worst := 1.0, 0.0
	for _, k := range kernels {
		ours, theirs, err := b.race(k, filepath.Join(scratch, k.name), twin)
		if err != nil {
			return fmt.Errorf("%s: %w", k.name, err)
		}
		ratio := ours.seconds / theirs.seconds
		product, worst = product*ratio, max(worst, ratio)
		fmt.Printf("%-8s%8.2f%9.3f%9.3f%11.0f%10.0f\n", k.name, ratio, ours.seconds, theirs.seconds, ours.megabytes, theirs.megabytes)
	}
	fmt.Printf("geometric mean %.2f, worst %.2f\n", math.Pow(product, 1/float64(len(kernels))), worst)
	return nil
}

func (b bench) chosenKernels() ([]kernel, error) {
	table, err := os.ReadFile("bench/kernels/sizes.tsv")
	if err != nil {
		return nil, err
	}
	var kernels []kernel
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		var k kernel
		if _, err := fmt.Sscan(line, &k.name, &k.size, &k.checksum); err != nil {
			return nil, fmt.Errorf("sizes.tsv: %q: %w", line, err)
		}
		if b.wants(k.name) {
			kernels = append(kernels, k)
		}
	}
	return kernels, nil
}

// race alternates the two sides, so that a change in the machine's load falls on both.
func (b bench) race(k kernel, binary, twin string) (ours, theirs measurement, err error) {
	if _, err := measure("", b.Flang, "build", "bench/kernels/"+k.name+".flang", "-o", binary); err != nil {
		return ours, theirs, err
	}
	request := fmt.Sprintf(`{"fn":"Main","args":[{"n":%q}],"steps":"1000000000000000"}`+"\n", k.size)
	reply := fmt.Sprintf(`{"ok":true,"value":{"n":%q}}`, k.checksum)
	var ourRuns, theirRuns []measurement
	for range rounds {
		if ours, err = measure(request, binary); err != nil {
			return ours, theirs, err
		}
		if theirs, err = measure("", twin, k.name, k.size); err != nil {
			return ours, theirs, err
		}
		if ours.output != reply || theirs.output != k.checksum {
			return ours, theirs, fmt.Errorf("expected %s; flang gave %s and the twin %s", k.checksum, ours.output, theirs.output)
		}
		ourRuns, theirRuns = append(ourRuns, ours), append(theirRuns, theirs)
	}
	return median(ourRuns), median(theirRuns), nil
}
