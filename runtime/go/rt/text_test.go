package rt

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"pgregory.net/rapid"
)

// version is a text beside the characters that it must have.
type version struct {
	text  Text
	model []rune
}

func versionOf(s string) version { return version{NewText(s), []rune(s)} }

// change is one step from a version to the next.
type change struct {
	before, after string
	// The step keeps the characters from dropped up to dropped+kept, as far as there are any.
	dropped, kept int
	looks         bool
}

func changes(alphabet string) *rapid.Generator[change] {
	piece := rapid.OneOf(rapid.Just(""), rapid.StringOfN(rapid.RuneFrom([]rune(alphabet)), 0, 45, -1))
	return rapid.Custom(func(t *rapid.T) change {
		return change{
			before: piece.Draw(t, "before"), after: piece.Draw(t, "after"), looks: rapid.Bool().Draw(t, "looks"),
			dropped: rapid.SampledFrom([]int{0, 0, 0, 0, 1, 7}).Draw(t, "dropped"),
			kept:    rapid.SampledFrom([]int{1 << 20, 1 << 20, 1 << 20, 1 << 20, 90, 33, 32}).Draw(t, "kept"),
		}
	})
}

var anyChange = rapid.OneOf(changes("ab"), changes("ab"), changes("aя€😀"), changes("😀"))

func (v version) changed(c change) version {
	from := min(c.dropped, len(v.model))
	to := min(from+c.kept, len(v.model))
	return version{
		Concat(NewText(c.before), v.text.Slice(from, to), NewText(c.after)),
		slices.Concat([]rune(c.before), v.model[from:to], []rune(c.after)),
	}
}

// isRight reads the text in every way that there is.
func (v version) isRight() bool {
	whole, rest := string(v.model), v.text
	for at, code := range v.model {
		c := string(code)
		if !v.text.At(at).Is(c) || v.text.CodeAt(at) != int64(code) || !rest.Head().Is(c) || Rune(rest) != code ||
			!BeginsWith(rest, NewText(c)) || BeginsWith(rest, ASCII("?")) {
			return false
		}
		if left := v.model[at:]; len(left) <= shortText && !rest.Is(string(left)) {
			return false
		}
		rest = rest.Tail()
	}
	return rest.IsEmpty() && v.text.String() == whole && v.text.Len() == len(v.model) &&
		TextSame(v.text, NewText(strings.Clone(whole))) && !TextSame(Concat(v.text, ASCII("a")), NewText(whole+"b"))
}

func TestATextIsTwoWords(t *testing.T) {
	if size := unsafe.Sizeof(Text{}); size > 16 {
		t.Errorf("a text has %d bytes", size)
	}
}

func TestEveryVersionSurvivesGrowthAtBothEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		versions := []version{versionOf(strings.Repeat(rapid.SampledFrom([]string{"", "a", "я"}).Draw(t, "seed"), 99))}
		for _, c := range rapid.SliceOfN(anyChange, 10, 40).Draw(t, "changes") {
			age := min(len(versions)-1, rapid.SampledFrom([]int{0, 0, 0, 0, 1, 5}).Draw(t, "age"))
			next := versions[len(versions)-1-age].changed(c)
			if c.looks && len(next.model) > 1 && next.text.CodeAt(1) != int64(next.model[1]) {
				t.Fatalf("the second character of %q is %q", string(next.model), next.text.At(1))
			}
			versions = append(versions, next)
		}
		for i, v := range versions {
			if !v.isRight() {
				t.Fatalf("version %d reads wrongly; it is %q, want %q", i, v.text, string(v.model))
			}
		}
	})
}

func TestGoroutinesGrowOneTextAtBothEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shared := versionOf(strings.Repeat(rapid.SampledFrom([]string{"a", "я"}).Draw(t, "seed"), 200))
		for range 12 {
			shared = shared.changed(change{before: "(((((", after: ")))))", kept: 1 << 20})
		}
		var group sync.WaitGroup
		plans := rapid.SliceOfN(rapid.SliceOfN(anyChange, 1, 4), 2, 5).Draw(t, "plans")
		faults := make([]bool, len(plans))
		for i, plan := range plans {
			group.Go(func() {
				own := shared
				for _, c := range plan {
					own = own.changed(c)
					faults[i] = faults[i] || c.looks && !own.isRight()
				}
				faults[i] = faults[i] || !own.isRight()
			})
		}
		group.Wait()
		if slices.Contains(faults, true) || !shared.isRight() {
			t.Fatalf("faults by goroutine: %v; the shared text is %q", faults, shared.text)
		}
	})
}

// Each copy makes a store, so growth is linear overall if the stores are few.
func TestGrowthCopiesRarely(t *testing.T) {
	for _, letter := range []Text{ASCII("a"), NewText("я")} {
		for name, grow := range map[string]func(Text, int) Text{
			"appending":  func(text Text, _ int) Text { return Concat(text, letter) },
			"prepending": func(text Text, _ int) Text { return Concat(letter, text) },
			"wrapping":   func(text Text, _ int) Text { return Concat(letter, text, letter) },
			"queueing":   func(text Text, _ int) Text { return Concat(text.Tail(), letter, letter) },
			"by turns": func(text Text, turn int) Text {
				if turn%2 == 0 {
					return Concat(text, letter)
				}
				return Concat(letter, text)
			},
		} {
			text, copies := NewText(strings.Repeat("-", 100)), 0
			for turn := range 100_000 {
				next := grow(text, turn)
				if next.at != text.at {
					copies++
				}
				text = next
			}
			if copies > 40 {
				t.Errorf("%s %q made %d copies", name, letter, copies)
			}
		}
	}
}

func TestReplaceAllIsTheJoinOfTheSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, instead := NewText(mixedText(90).Draw(t, "text")), NewText(mixedText(3).Draw(t, "instead"))
		separator := NewText(rapid.SampledFrom([]string{",", "я", "aa", "😀,"}).Draw(t, "separator"))
		want := Join(Split(text, separator), instead).String()
		if got := ReplaceAll(text, separator, instead); !(version{got, []rune(want)}).isRight() {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestABuilderHoldsWhatWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		builder, want := NewTextBuilder(), ""
		for range rapid.IntRange(0, 20).Draw(t, "turns") {
			piece, code, x := mixedText(40).Draw(t, "piece"), rapid.Rune().Draw(t, "code"), rapid.Float64().Draw(t, "x")
			builder = WriteNumber(WriteCharacter(WriteText(builder, NewText(piece)), int64(code)), x)
			want += piece + string(code) + NumberToText(x).String()
		}
		if got := FinishText(builder); got.String() != want || got.Len() != len([]rune(want)) {
			t.Fatalf("got %q of length %d, want %q", got, got.Len(), want)
		}
	})
}

func TestNumeralsFollowTheGrammarAndRoundCorrectly(t *testing.T) {
	grammar := regexp.MustCompile(`^[+-]?([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][+-]?[0-9]+)?$`)
	nearMisses := rapid.StringOfN(rapid.RuneFrom([]rune("019.-+eE ")), 0, 6, -1)
	candidates := rapid.OneOf(nearMisses, rapid.StringMatching(`-?[0-9]{0,10}\.?[0-9]{0,9}`))
	rapid.Check(t, func(t *rapid.T) {
		for _, s := range rapid.SliceOfN(candidates, 100, 100).Draw(t, "candidates") {
			want, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
			isNumber := err == nil && grammar.MatchString(strings.TrimSpace(s))
			if fault := NumeralFault(ASCII(s)); fault.IsEmpty() != isNumber {
				t.Fatalf("%q has the fault %q", s, fault)
			}
			if got := ToNumber(ASCII(s)); isNumber && math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%q is %v, want %v", s, got, want)
			}
		}
	})
}
