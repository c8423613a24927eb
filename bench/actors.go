//go:build unix

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// actorBench keeps the first error, so that its figures read as a table.
type actorBench struct {
	scratch string
	err     error
}

// serve runs a built workload, which must take so many turns.
func (a *actorBench) serve(name, input string, turns int, setting string, flags ...string) measurement {
	args := append([]string{setting, filepath.Join(a.scratch, name), "serve", "--until-idle"}, flags...)
	run, err := measure(input, "env", args...)
	var report struct{ Turns int }
	if err == nil && (json.Unmarshal([]byte(run.output), &report) != nil || report.Turns != turns) {
		err = fmt.Errorf("%s: want %d turns, got %.300s", name, turns, run.output)
	}
	a.err = errors.Join(a.err, err)
	return run
}

// medians takes its figures once a round, so that all meet the same noise, and gives the median of each.
func medians(take func() []float64) (middle []any) {
	var all [][]float64
	for range rounds {
		all = append(all, take())
	}
	for i := range all[0] {
		slices.SortFunc(all, func(a, b []float64) int { return cmp.Compare(a[i], b[i]) })
		middle = append(middle, all[len(all)/2][i])
	}
	return middle
}

// peer gives the figure that a peer prints, which leaves out its start-up.
func (a *actorBench) peer(command ...string) (figure float64) {
	run, err := measure("", command[0], command[1:]...)
	var workload, name string
	if err == nil {
		_, err = fmt.Sscan(run.output, &workload, &name, &figure)
	}
	a.err = errors.Join(a.err, err)
	return figure
}

const unset = "FLANG_BENCH="

// actors measures working mode against goroutines and the BEAM.
func (b bench) actors(scratch string) error {
	a, goroutine := &actorBench{scratch: scratch}, filepath.Join(scratch, "goroutine")
	for _, name := range []string{"ring", "pairs", "swarm"} {
		if _, err := measure("", b.Flang, "build", "bench/actors/"+name+".flang", "-o", filepath.Join(scratch, name)); err != nil {
			return err
		}
	}
	if _, err := measure("", "go", "build", "-o", goroutine, "./bench/actors/goroutine"); err != nil {
		return err
	}
	beam := func(peer, workload string) float64 {
		return a.peer("elixir", "--erl", "+P 2000000", "bench/actors/"+peer+".exs", workload)
	}
	run := func(name string, turns int, setting string, flags ...string) measurement {
		return a.serve(name, "", turns, setting, append(flags, "--run", "bench")...)
	}
	const ring, pairs, swarm = 2_001_012, 4_003_010, 2_021_000
	fmt.Printf("ring, ns a message: flang %.0f, with --metrics %.0f; goroutines %.0f, GenServer %.0f\n",
		medians(func() []float64 {
			return []float64{
				run("ring", ring, unset).seconds * 500, run("ring", ring, unset, "--metrics", "0").seconds * 500,
				a.peer(goroutine, "ring"), beam("genserver", "ring"),
			}
		})...)
	fmt.Printf("pairs, million messages a second: flang %.2f, on one core %.2f; goroutines %.2f, GenServer %.2f\n",
		medians(func() []float64 {
			return []float64{
				4 / run("pairs", pairs, unset).seconds, 4 / run("pairs", pairs, "GOMAXPROCS=1").seconds,
				a.peer(goroutine, "pairs") / 1e6, beam("genserver", "pairs") / 1e6,
			}
		})...)
	fmt.Printf("a million processes: flang %.2f s, BEAM %.2f s; %.0f bytes each, or %.0f under GOGC=10\n",
		medians(func() []float64 {
			plain, tight := run("swarm", swarm, unset), run("swarm", swarm, "GOGC=10")
			return []float64{plain.seconds, beam("beam", "swarm"), plain.megabytes * (1 << 20) / 1e6, tight.megabytes * (1 << 20) / 1e6}
		})...)
	const job = `{"to":"Builder","message":{"variant":"Build","fields":{"size":1000,"hops":100000000}}}`
	fmt.Printf("peak MiB: %.0f after 2 million turns, %.0f after 100 million\n\n",
		run("ring", ring, unset).megabytes, a.serve("ring", job, 100_001_012, unset).megabytes)
	return a.err
}

// store measures durable turns, in a database that has no schema "flang" yet.
func (b bench) store(scratch string) error {
	if b.Store == "" {
		fmt.Print("durable turns need --store URL\n\n")
		return nil
	}
	binary := filepath.Join(scratch, "durable")
	if _, err := measure("", b.Flang, "build", "bench/actors/pairs.flang", "-o", binary); err != nil {
		return err
	}
	const job = `{"to":"Builder","message":{"variant":"Build","fields":{"pairs":100,"each":400}}}`
	run, err := measure(job, "sh", "-c", `"$0" serve --until-idle --store "$1" 2>&1`, binary, b.Store)
	if err != nil {
		return err
	}
	count := func(name string) float64 {
		digits := regexp.MustCompile(`"` + name + `":\d+`).FindString(run.output)
		n, _ := strconv.Atoi(digits[strings.IndexByte(digits, ':')+1:]) // One that is missing shows as 0.
		return float64(n)
	}
	fmt.Printf("durable turns of 100 pairs: %.0f a second, %.3f SQL statements a message\n\n",
		count("turns")/run.seconds, count("statements")/count("turns"))
	return nil
}
