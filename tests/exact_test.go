package tests

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"flang/base/runner"
	"flang/internal/vm"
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

func TestExactNumbersAgreeWithBig(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(22, 1))
	positive := func() *big.Int {
		n := big.NewInt(1 + random.Int64N(digitBase-1))
		for range random.IntN(4) {
			digit := []int64{0, digitBase - 1, random.Int64N(digitBase)}[random.IntN(3)]
			n.Add(n.Lsh(n, 22), big.NewInt(digit))
		}
		return n
	}
	var requests []runner.Request
	var wanted []json.RawMessage
	encode := func(value any) json.RawMessage {
		text, err := json.Marshal(exactWire(value))
		must(t, err)
		return text
	}
	call := func(function string, want any, arguments ...any) {
		request := runner.Request{Function: function, Limits: runner.DefaultLimits()}
		request.Limits.Steps = 100_000_000
		for _, argument := range arguments {
			request.Arguments = append(request.Arguments, encode(argument))
		}
		requests, wanted = append(requests, request), append(wanted, encode(want))
	}
	for range 20 {
		a, b := positive(), positive()
		call("Меньше", a.Cmp(b) < 0, a, b)
		if a.Cmp(b) < 0 {
			a, b = b, a
		}
		whole := func() *big.Int { return new(big.Int) }
		call("Действия", []any{whole().Add(a, b), whole().Sub(a, b), whole().Mul(a, b), whole().Mod(a, b)}, a, b)
		ratio := func() *big.Rat { return new(big.Rat) }
		x, y := ratio().SetFrac(a, positive()), ratio().SetFrac(b, positive())
		if x.Cmp(y) < 0 {
			x, y = y, x
		}
		call("Дроби", []any{ratio().Add(x, y), ratio().Sub(x, y), ratio().Mul(x, y), ratio().Quo(x, y), ratio()}, x, y)
		call("Пол", whole().Div(x.Num(), x.Denom()), x)
	}
	for i, reply := range ask(t, "vm", vm.Target{}, conformance+"sugar/exact-numbers.flang", requests) {
		want, err := runner.ParseReply(fmt.Appendf(nil, `{"ok":true,"value":%s}`, wanted[i]))
		must(t, err)
		if !reply.OK || reply.Value.Plain() != want.Value.Plain() {
			t.Errorf("«%s» %s: want %s, got %v", requests[i].Function, requests[i].Arguments, wanted[i], reply)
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
