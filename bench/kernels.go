//go:build unix

package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// kernel is a workload written as a user would, in kernels/NAME.flang. Its «Main» of size gives the
// same checksum as the hand-written Go of the same algorithm in twin/.
type kernel struct{ name, size, checksum string }

func (b bench) kernels(scratch string) error {
	kernels, err := readKernels()
	if err != nil {
		return err
	}
	if len(b.Only) > 0 && !slices.Contains(b.Only, "kernels") {
		kernels = slices.DeleteFunc(kernels, func(k kernel) bool { return !slices.Contains(b.Only, k.name) })
	}
	twin := filepath.Join(scratch, "twin")
	if _, err := measure("", "go", "build", "-o", twin, "./bench/twin"); err != nil {
		return err
	}
	fmt.Println("kernel   flang s   twin s  ratio  flang MiB  twin MiB  ratio")
	product, worstTime, worstMemory := 1.0, 0.0, 0.0
	for _, k := range kernels {
		call, err := b.build("bench/kernels/"+k.name+".flang", scratch)
		if err != nil {
			return err
		}
		ours, theirs, err := race(call("Main", k.size, k.checksum), job{[]string{twin, k.name, k.size}, "", k.checksum})
		if err != nil {
			return err
		}
		time, memory := ours.seconds/theirs.seconds, ours.megabytes/theirs.megabytes
		product, worstTime, worstMemory = product*time, max(worstTime, time), max(worstMemory, memory)
		fmt.Printf("%-8s%8.3f%9.3f%7.2f%11.0f%10.0f%7.2f\n",
			k.name, ours.seconds, theirs.seconds, time, ours.megabytes, theirs.megabytes, memory)
	}
	fmt.Printf("time: geometric mean %.2f, worst %.2f; peak memory: worst %.2f\n\n",
		math.Pow(product, 1/float64(len(kernels))), worstTime, worstMemory)
	return nil
}

func readKernels() ([]kernel, error) {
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
		kernels = append(kernels, k)
	}
	return kernels, nil
}
