//go:build unix

package main

import "fmt"

const pythonFibonacci = `
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)
print(fib(32))
`

// vm races naive recursion on the VM against python3. Both times include starting up.
func (b bench) vm(string) error {
	const want = "2178309"
	python := job{[]string{"python3", "-"}, pythonFibonacci, want}
	ours, theirs, err := race(b.onVM("bench/kernels/fib.flang")("Fibonacci", "32", want), python)
	if err != nil {
		return err
	}
	fmt.Printf("fib(32): VM %.3f s, python3 %.3f s; the VM is %.1f times as fast\n\n",
		ours.seconds, theirs.seconds, theirs.seconds/ours.seconds)
	return nil
}
