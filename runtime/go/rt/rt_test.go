package rt

import (
	"encoding/json"
	"flag"
	"math"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func code(action func()) (found string) {
	var err error
	func() {
		defer Recover(&err)
		action()
	}()
	if err != nil {
		return err.(*Failure).Code
	}
	return ""
}

func TestEveryVersionOfAListStaysValid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lists, models := []List[int]{{}}, [][]int{nil}
		for step := range rapid.IntRange(1, 200).Draw(t, "steps") {
			from := len(lists) - 1 - rapid.IntRange(0, len(lists)-1).Draw(t, "age")
			list, model := lists[from], models[from]
			switch action := rapid.IntRange(0, 2).Draw(t, "action"); {
			case action == 0 && len(model) > 0:
				list, model = Tail(list), model[1:]
			case action == 1:
				list, model = Prepend(list, step), append([]int{step}, model...)
			default:
				list, model = Add(list, step), append(slices.Clone(model), step)
			}
			lists, models = append(lists, list), append(models, model)
		}
		for i, list := range lists {
			if !slices.Equal(Items(list), models[i]) {
				t.Fatalf("version %d is %v, want %v", i, Items(list), models[i])
			}
		}
	})
}

func TestEveryVersionOfATextStaysValid(t *testing.T) {
	piece := rapid.StringOfN(rapid.RuneFrom([]rune("aя€😀")), 0, 30, -1)
	rapid.Check(t, func(t *rapid.T) {
		texts, models := []Text{{}}, [][]rune{nil}
		for range rapid.IntRange(1, 40).Draw(t, "steps") {
			from := len(texts) - 1 - rapid.IntRange(0, len(texts)-1).Draw(t, "age")
			text, model := texts[from], models[from]
			if rapid.Bool().Draw(t, "cuts") {
				lo := rapid.IntRange(0, len(model)).Draw(t, "lo")
				hi := rapid.IntRange(lo, len(model)).Draw(t, "hi")
				text, model = text.Substring(float64(lo), float64(hi), 0), model[lo:hi]
			} else {
				more := piece.Draw(t, "more")
				text, model = Concat(text, NewText(more)), append(slices.Clone(model), []rune(more)...)
			}
			texts, models = append(texts, text), append(models, model)
		}
		for i, text := range texts {
			if text.String() != string(models[i]) || text.Len() != len(models[i]) {
				t.Fatalf("version %d is %q, want %q", i, text, string(models[i]))
			}
			for at, want := range models[i] {
				if got := text.At(at).String(); got != string(want) {
					t.Fatalf("character %d of %q is %q", at+1, text, got)
				}
			}
		}
	})
}

func checkWordGuards[W Word](t *testing.T, values []W) {
	exact := func(w W) *big.Int {
		value, _ := new(big.Int).SetString(WordToText(w).String(), 10)
		return value
	}
	for _, operation := range []struct {
		name  string
		guard func(a, b W, site string)
		wrap  func(a, b W) W
		exact func(z, a, b *big.Int) *big.Int
	}{
		{"plus", NeedPlus[W], WordPlus[W], (*big.Int).Add},
		{"minus", NeedMinus[W], WordMinus[W], (*big.Int).Sub},
		{"times", NeedTimes[W], WordTimes[W], (*big.Int).Mul},
		{"divided by", NeedDivide[W], WordDivide[W], (*big.Int).Quo},
	} {
		for _, a := range values {
			for _, b := range values {
				fits := (b != 0 || operation.name != "divided by") &&
					operation.exact(new(big.Int), exact(a), exact(b)).Cmp(exact(operation.wrap(a, b))) == 0
				if passes := code(func() { operation.guard(a, b, "") }) == ""; passes != fits {
					t.Errorf("%d %s %d: the guard passes: %v, the result fits: %v", a, operation.name, b, passes, fits)
				}
			}
		}
	}
}

func TestWordGuardsFireExactlyOnOverflow(t *testing.T) {
	checkWordGuards(t, []int8{-128, -127, -64, -12, -2, -1, 0, 1, 2, 11, 64, 127})
	checkWordGuards(t, []uint8{0, 1, 2, 15, 16, 17, 128, 254, 255})
	checkWordGuards(t, []int64{math.MinInt64, -1 << 32, -1, 0, 1, 1 << 31, 1 << 32, math.MaxInt64})
	checkWordGuards(t, []uint64{0, 1, 1<<32 - 1, 1 << 32, 1 << 63, math.MaxUint64})
}

func TestConversionsKeepTheValueOrFail(t *testing.T) {
	for i, c := range []struct {
		convert func()
		fits    bool
	}{
		{func() { NeedConversion(255.0, uint8(0), "") }, true},
		{func() { NeedConversion(256.0, uint8(0), "") }, false},
		{func() { NeedConversion(0.5, uint8(0), "") }, false},
		{func() { NeedConversion(math.NaN(), int32(0), "") }, false},
		{func() { NeedConversion(float64(1<<63), int64(0), "") }, false},
		{func() { NeedConversion(float64(1<<63), uint64(0), "") }, true},
		{func() { NeedConversion(int8(-1), uint64(0), "") }, false},
		{func() { NeedConversion(uint8(200), int8(0), "") }, false},
		{func() { NeedConversion(uint64(1<<53), 0.0, "") }, false},
	} {
		if got := code(c.convert); (got == "") != c.fits {
			t.Errorf("case %d gives %q", i, got)
		}
	}
}

func TestRunnerRepliesToEveryLine(t *testing.T) {
	echo := func(arguments List[*Wire], _ *Meter) *Wire { return ListToWire(arguments) }
	values := `[null,true,{"n":"-0"},{"s":"я"},{"w":"u8","v":"7"},{"r":[["a",{"l":[]}]]},{"v":"V","f":[]}]`
	input := `{"fn":"Echo","args":` + values + "}\r\n\n" + `{"fn":"Other"}` + "\n{\n" + `{"fn":"Echo","args":[3]}`
	var output strings.Builder
	if err := Serve(strings.NewReader(input), &output, Program{Functions: map[string]Entry{"Echo": echo}}); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(output.String()), "\n")
	if want := `{"ok":true,"value":{"l":` + values + `}}`; len(lines) != 4 || lines[0] != want {
		t.Fatalf("got %q, want %q and three failures", lines, want)
	}
	for i, want := range []string{"FLANG_UNKNOWN_NAME", "CLI", "CLI"} {
		var reply struct{ Code string }
		if err := json.Unmarshal([]byte(lines[i+1]), &reply); err != nil || reply.Code != want {
			t.Errorf("got %s, want the code %s", lines[i+1], want)
		}
	}
}
