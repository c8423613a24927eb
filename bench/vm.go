//go:build unix

package main

import "fmt"

const pythonFibonacci = `
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)
print(fib(32))
`

// vm races naive recursion on the VM against python3. Both times include starting up.
func (b bench) vm() error {
	var ourRuns, theirRuns []measurement
	for range rounds {
		ours, err := measure("", b.Flang, "run", "bench/kernels/fib.flang", "--function", "Fibonacci", "--args", `{"n":32}`)
		if err != nil {
			return err
		}
		theirs, err := measure(pythonFibonacci, "python3", "-")
		if err != nil {
			return err
		}
		if ours.output != theirs.output {
			return fmt.Errorf("the VM gave %s and python3 %s", ours.output, theirs.output)
		}
		ourRuns, theirRuns = append(ourRuns, ours), append(theirRuns, theirs)
	}
	ours, theirs := median(ourRuns).seconds, median(theirRuns).seconds
	fmt.Printf("fib(32): VM %.3f s, python3 %.3f s; the VM is %.1f times as fast\n\n", ours, theirs, theirs/ours)
	return nil
}
