//go:build unix

package main

import (
	"fmt"
	"strconv"
)

const (
	interestSource = "bench/programs/interest.flang"
	accounts       = 200
)

const pythonInterest = `
import sys
from fractions import Fraction

rate, growth, deposit = Fraction(7, 1600), Fraction(1607, 1600), Fraction(501, 2)
month = {"Compound": lambda b: b * growth, "Savings": lambda b: b + b * rate + deposit}[sys.argv[1]]
total = 0
for n in range(int(sys.argv[2])):
    balance = Fraction(100001 + n)
    for _ in range(360):
        balance = month(balance)
    total += int(balance)
print(total % 1000000)
`

// exact times 360 months of exact interest against Python's Fraction. The time of a run with one account is taken
// off, which leaves out starting up and compiling.
func (b bench) exact(scratch string) error {
	built, err := b.build(interestSource, scratch)
	if err != nil {
		return err
	}
	fmt.Println("interest target   ms an account  Fraction  ratio")
	for _, use := range []string{"Compound", "Savings"} {
		python := func(n string) job { return job{command: []string{"python3", "-", use, n}, input: pythonInterest} }
		theirs, wanted, err := perAccount(python)
		if err != nil {
			return err
		}
		for _, target := range []struct {
			name  string
			call  program
			reply string
		}{{b.Target, built, `{"ok":true,"value":{"l":[{"n":"%s"}]}}`}, {"vm", b.onVM(interestSource), "[%s]"}} {
			ours, _, err := perAccount(func(n string) job {
				call := target.call(use, n, "")
				call.want = fmt.Sprintf(target.reply, wanted[n])
				return call
			})
			if err != nil {
				return err
			}
			fmt.Printf("%-9s%-7s%15.2f%10.2f%7.1f\n", use, target.name, ours, theirs, ours/theirs)
		}
	}
	fmt.Println()
	return nil
}

// perAccount gives the milliseconds of CPU time for each account, and the output for each count of them.
func perAccount(run func(n string) job) (float64, map[string]string, error) {
	count := strconv.Itoa(accounts + 1)
	one, many, err := race(run("1"), run(count))
	return (many.cpu - one.cpu) * 1000 / accounts, map[string]string{"1": one.output, count: many.output}, err
}
