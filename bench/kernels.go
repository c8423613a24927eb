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
// same checksum as the hand-written Go of the same algorithm in twin/. Neighbours in kernels/sizes.tsv
// that are of one group are summed up together.
type kernel struct{ name, size, checksum, group string }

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
	for len(kernels) > 0 {
		count := 1
		for count < len(kernels) && kernels[count].group == kernels[0].group {
			count++
		}
		if err := b.kernelGroup(kernels[:count], twin, scratch); err != nil {
			return err
		}
		kernels = kernels[count:]
	}
	return nil
}

func (b bench) kernelGroup(kernels []kernel, twin, scratch string) error {
	fmt.Printf("%-9s flang s   twin s  ratio  flang MiB  twin MiB  ratio\n", kernels[0].group)
	times, memories, worstTime, worstMemory := 1.0, 1.0, 0.0, 0.0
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
		times, memories = times*time, memories*memory
		worstTime, worstMemory = max(worstTime, time), max(worstMemory, memory)
		fmt.Printf("%-9s%8.3f%9.3f%7.2f%11.0f%10.0f%7.2f\n",
			k.name, ours.seconds, theirs.seconds, time, ours.megabytes, theirs.megabytes, memory)
	}
	root := 1 / float64(len(kernels))
	fmt.Printf("time: geometric mean %.2f, worst %.2f; peak memory: geometric mean %.2f, worst %.2f\n\n",
		math.Pow(times, root), worstTime, math.Pow(memories, root), worstMemory)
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
		if _, err := fmt.Sscan(line, &k.name, &k.size, &k.checksum, &k.group); err != nil {
			return nil, fmt.Errorf("sizes.tsv: %q: %w", line, err)
		}
		kernels = append(kernels, k)
	}
	return kernels, nil
}
