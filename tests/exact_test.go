package tests

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/base/source"
	"flang/internal/toolchain"
	"flang/internal/vm"
	"flang/stage1"
)

const digitBase = 1 << 22

// exactWire tags an integer, a fraction or a list of them, and passes a boolean through.
func exactWire(value any) any {
	items := []any{}
	switch value := value.(type) {
	case *big.Int:
		for rest, digit := new(big.Int).Set(value), new(big.Int); rest.Sign() > 0; {
			rest.DivMod(rest, big.NewInt(digitBase), digit)
			items = append(items, map[string]any{"n": strconv.FormatInt(digit.Int64(), 10)})
		}
	case *big.Rat:
		items = append(items, exactWire(value.Num()), exactWire(value.Denom()))
	case []any:
		for _, one := range value {
			items = append(items, exactWire(one))
		}
	default:
		return value
	}
	return map[string]any{"l": items}
}

// exactCalls gives seeded calls of exactProgram, and the replies that math/big predicts.
func exactCalls(t *testing.T) (requests []runner.Request, wanted []runner.Reply) {
	random := rand.New(rand.NewPCG(22, 1))
	whole, ratio := func() *big.Int { return new(big.Int) }, func() *big.Rat { return new(big.Rat) }
	// Runs of the least and the greatest digits make long carries, and guesses at a quotient that fall short.
	digit := func() *big.Int {
		return big.NewInt([]int64{0, 1, digitBase - 1, random.Int64N(digitBase), random.Int64N(digitBase)}[random.IntN(5)])
	}
	positive := func() *big.Int {
		n := whole()
		for length := []int{1, 2, 3, 4, 1 + random.IntN(30)}[random.IntN(5)]; n.BitLen() <= 22*(length-1); {
			n.Add(n.Lsh(n, 22), digit())
		}
		return n
	}
	encode := func(value any) json.RawMessage {
		text, err := json.Marshal(exactWire(value))
		must(t, err)
		return text
	}
	call := func(function string, want any, a ...any) {
		request := runner.Request{Function: function, Limits: runner.DefaultLimits()}
		for _, argument := range a {
			request.Arguments = append(request.Arguments, encode(argument))
		}
		reply, err := runner.ParseReply(fmt.Appendf(nil, `{"ok":true,"value":%s}`, encode(want)))
		must(t, err)
		requests, wanted = append(requests, request), append(wanted, reply)
	}
	try := func(a, b, c, d *big.Int) {
		call("Меньше", a.Cmp(b) < 0, a, b)
		if a.Cmp(b) < 0 {
			a, b = b, a
		}
		call("Действия", []any{whole().Add(a, b), whole().Sub(a, b), whole().Mul(a, b), whole().Mod(a, b)}, a, b)
		x, y := ratio().SetFrac(a, c), ratio().SetFrac(b, d)
		if x.Cmp(y) < 0 {
			x, y = y, x
		}
		call("Дроби", []any{ratio().Add(x, y), ratio().Sub(x, y), ratio().Mul(x, y), ratio().Quo(x, y), ratio()}, x, y)
		// This fraction arrives in other terms than its lowest.
		call("Пол", whole().Div(a, c), []any{whole().Mul(a, d), whole().Mul(c, d)})
	}
	for range 150 {
		a, b, c, d := positive(), positive(), positive(), positive()
		try(a, b, c, d)
		// Long common factors, and a remainder that is all but the divisor.
		multiple := whole().Mul(a, b)
		try(whole().Add(multiple, whole().Sub(b, big.NewInt(1))), b, whole().Mul(c, b), whole().Mul(c, d))
	}
	// Euclid's rule is slowest on neighbours in Fibonacci's series.
	for a, b := big.NewInt(1), big.NewInt(1); a.BitLen() < 150; a, b = whole().Add(a, b), a {
		try(a, b, b, a)
	}
	call("Пол", whole(), []any{whole(), positive()})
	return requests, wanted
}

const exactProgram = conformance + "sugar/exact-numbers.flang"

// A program that counts every step runs the routines of self/exact. One that does not runs its target's big
// integers, if there are any.
func TestExactNumbersAgreeWithBig(t *testing.T) {
	t.Parallel()
	requests, wanted := exactCalls(t)
	agrees := func(t *testing.T, name string, target runner.Target, countAll bool) {
		disk, err := source.NewDisk()
		must(t, err)
		options := stage1.EmitOptions{Target: name, Runner: true, CountAll: countAll, Limits: runner.DefaultLimits()}
		program, found, err := stage1.Emit(stage1.Input{Disk: disk, Entries: []string{exactProgram}}, options)
		if err != nil || diagnostic.HasErrors(found) {
			t.Fatal(found, err)
		}
		// Only the reference's descents have guards, whose labels name its file.
		hasReference := slices.ContainsFunc(program, func(file source.File) bool {
			return referenceSite.MatchString(file.Text)
		})
		if want := countAll || name == "c" || name == "rust"; hasReference != want {
			t.Errorf("has the routines of self/exact: %v, want %v", hasReference, want)
		}
		replies, err := runner.Ask(target, program, requests)
		must(t, err)
		wrong := disagreements(requests, wanted, replies)
		for _, one := range wrong[:min(len(wrong), 5)] {
			t.Error(one)
		}
	}
	t.Run("reference", func(t *testing.T) { agrees(t, "vm", vm.Target{}, true) })
	t.Run("vm", func(t *testing.T) { agrees(t, "vm", vm.Target{}, false) })
	onRivals(t, func(t *testing.T, target toolchain.Toolchain) { agrees(t, target.Name, target, false) })
}

var referenceSite = regexp.MustCompile(`digits\.flang:\d+:\d+ descent`)

// Steps stand for time: the reference spends a few on each pair of digits.
func TestExactReferenceIsQuadratic(t *testing.T) {
	t.Parallel()
	file := saveProgram(t, `total function «Product» accepts a: exact integer, b: exact integer returns exact integer
  a times b
total function «Remainder» accepts a: exact integer, b: exact integer returns exact integer
  (a times a) modulo b
total function «Itself» accepts a: exact fraction returns exact fraction
  a
`)
	const digits = 300
	power := func(base int64) *big.Int {
		n := big.NewInt(1)
		for n.BitLen() <= 22*(digits-1) {
			n.Mul(n, big.NewInt(base))
		}
		return n
	}
	a, b := power(3), power(7)
	var requests []runner.Request
	for _, call := range []struct {
		function  string
		perPair   int64
		arguments []any
	}{{"Product", 4, []any{a, b}}, {"Remainder", 8, []any{a, b}}, {"Itself", 6, []any{[]any{a, b}}}} {
		request := runner.Request{Function: call.function, Limits: runner.DefaultLimits()}
		request.Limits.Steps = call.perPair * digits * digits
		for _, argument := range call.arguments {
			text, err := json.Marshal(exactWire(argument))
			must(t, err)
			request.Arguments = append(request.Arguments, text)
		}
		requests = append(requests, request)
	}
	for i, reply := range ask(t, "vm", vm.Target{}, file, requests) {
		if !reply.OK {
			t.Errorf("«%s»: %s", requests[i].Function, reply.Message)
		}
	}
}

// Nothing but the test of the argument needs the routines of exact numbers.
func TestExactNumbersInFieldsAreChecked(t *testing.T) {
	t.Parallel()
	file := saveProgram(t, `record «Account»
  balance: exact integer
total function «Same» accepts account: «Account» returns «Account»
  account
`)
	flang(t, 0, "run", file, "--function", "Same", "--args", `{"account": {"balance": [5, 1]}}`)
	flang(t, 1, "run", file, "--function", "Same", "--args", `{"account": {"balance": [5, -1]}}`)
}
