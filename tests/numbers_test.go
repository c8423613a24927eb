package tests

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"flang/base/runner"
	"flang/internal/toolchain"
	"flang/internal/vm"
	"flang/stage1"
)

// Machine integers, plain or packed, give what doubles do: near 2^53, at -0, at NaN and at the infinities.
func TestNarrowedArithmeticIsThatOfDoubles(t *testing.T) {
	const entries, calls = 100, 100
	draw := &arithmetician{Rand: rand.New(rand.NewPCG(*differentialSeed, 0))}
	file := saveProgram(t, draw.program(entries))
	var requests []runner.Request
	for n := range entries * calls {
		arguments := []string{
			draw.one("", "-") + draw.whole(), draw.whole(),
			draw.one("1", "1", "2", "0", "-0", "0.5", "NaN", "Infinity", "-Infinity", "1e300", draw.whole()),
		}
		request := runner.Request{Function: fmt.Sprint("Run ", n/calls), Limits: runner.DefaultLimits()}
		for _, argument := range arguments {
			request.Arguments = append(request.Arguments, json.RawMessage(`{"n":"`+argument+`"}`))
		}
		requests = append(requests, request)
	}
	// The runner answers for a plain import too, whose copy of «Sum» must take any number.
	for _, list := range []string{`{"n":"0.5"},{"n":"2"}`, `{"n":"-0"}`, `{"n":"1e300"},{"n":"NaN"}`} {
		arguments := []json.RawMessage{json.RawMessage(`{"l":[` + list + `]}`)}
		requests = append(requests, runner.Request{Function: "Sum", Arguments: arguments, Limits: runner.DefaultLimits()})
	}
	reference := emitProgram(t, file, false, stage1.EmitOptions{Target: "vm", Runner: true, NoOptimise: true})
	want, err := runner.Ask(vm.Target{}, reference, requests)
	must(t, err)
	var answers strings.Builder
	for _, reply := range want {
		answers.WriteString(reply.Code + reply.Value.Plain())
	}
	for _, rare := range []string{"-0,", "NaN", "-Infinity", "9007199254740992", "e+", ".5", "FLANG_BUILTIN_ARGS"} {
		if !strings.Contains(answers.String(), rare) {
			t.Errorf("no answer has %s", rare)
		}
	}
	emitProgram(t, file, true, stage1.EmitOptions{Target: "go", Runner: true})
	for name, target := range map[string]toolchain.Toolchain{
		"go": toolchain.Go, "c": toolchain.C, "java": toolchain.Java, "csharp": toolchain.CSharp, "rust": toolchain.Rust,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			needs(t, target.Missing())
			got, err := runner.Ask(target, emitProgram(t, file, false, stage1.EmitOptions{Target: name, Runner: true}), requests)
			must(t, err)
			found := disagreements(requests, want, got)
			for _, one := range found[:min(len(found), 5)] {
				t.Errorf("seed %d: %s", *differentialSeed, one)
			}
		})
	}
}

// whole draws a natural number: a small one, one of any size, or one just below a power of two.
func (a *arithmetician) whole() string {
	size := int64(1) << []int{26, 31, 52, 53, 53}[a.IntN(5)]
	return strconv.FormatInt([]int64{a.Int64N(12), a.Int64N(size), size - 1 - a.Int64N(4)}[a.IntN(3)], 10)
}

// What is declared or required of a number is trusted only where it has been tested or proved.
func TestBoundsLetNoOtherNumberIn(t *testing.T) {
	compareOptimised(t, "go", toolchain.Go, "tests/testdata/bounds-of-numbers.flang", 300, false)
}

func TestNarrowingHasNoLimitOnSize(t *testing.T) {
	const functions = 500
	program := "// surface: en\nmodule «Chain»\n  exports «Start»\n\n" +
		"function «Start» accepts n: nat returns number\n  «Link 0» of (n modulo 7)\n"
	for n := range functions {
		program += fmt.Sprintf("\nfunction «Link %[1]d» accepts n: number returns number\n"+
			"  if n is greater than 3 then «Link %[1]d» of (n minus 1) else («Link %[2]d» of n) modulo 5\n", n, n+1)
	}
	program += fmt.Sprintf("\nfunction «Link %d» accepts n: number returns number\n  n\n", functions)
	dump, _ := flang(t, 0, "emit", saveProgram(t, program), "--target", "go", "--dump", "narrow")
	if narrowed := strings.Count(dump, "returns whole"); narrowed != functions {
		t.Errorf("%d functions of %d give a machine integer", narrowed, functions)
	}
}
