package rt

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

func TestGoroutinesGrowOneListApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		grow := func(list List[int], model []int, atFront []bool, mark int) (List[int], []int) {
			for i, front := range atFront {
				if front {
					list, model = Prepend(list, mark+i), slices.Concat([]int{mark + i}, model)
				} else {
					list, model = Add(list, mark+i), slices.Concat(model, []int{mark + i})
				}
			}
			return list, model
		}
		ends := rapid.SliceOfN(rapid.Bool(), 0, 40)
		shared, start := grow(List[int]{}, nil, ends.Draw(t, "start"), 0)
		plans := rapid.SliceOfN(ends, 2, 6).Draw(t, "plans")
		lists, models := make([]List[int], len(plans)), make([][]int, len(plans))
		var group sync.WaitGroup
		for i, plan := range plans {
			group.Go(func() { lists[i], models[i] = grow(shared, start, plan, 100*(i+1)) })
		}
		group.Wait()
		lists, models = append(lists, shared), append(models, start)
		for i, list := range lists {
			if !slices.Equal(Items(list), models[i]) {
				t.Fatalf("list %d is %v, want %v", i, Items(list), models[i])
			}
		}
	})
}

func mixedText(longest int) *rapid.Generator[string] {
	return rapid.StringOfN(rapid.RuneFrom([]rune("ab,я€😀")), 0, longest, -1)
}

// byPosition reads a text through its index of code points.
func byPosition(text Text) string {
	var read strings.Builder
	for at := range text.Len() {
		read.WriteString(text.At(at).String())
	}
	return read.String()
}

func TestGoroutinesGrowAndIndexOneTextApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start := mixedText(60).Draw(t, "start") + strings.Repeat("ё", shortText)
		shared := Concat(Concat(NewText(start), ASCII("-")), ASCII("-"))
		plans := rapid.SliceOfN(rapid.SliceOfN(mixedText(8), 0, 8), 2, 6).Draw(t, "plans")
		read := make([]string, len(plans))
		var group sync.WaitGroup
		for i, plan := range plans {
			group.Go(func() {
				text := shared
				read[i] = byPosition(text)
				for _, piece := range plan {
					text = Concat(text, NewText(piece))
					read[i] = byPosition(text)
				}
			})
		}
		group.Wait()
		for i, plan := range plans {
			if want := start + "--" + strings.Join(plan, ""); read[i] != want {
				t.Fatalf("text %d is %q, want %q", i, read[i], want)
			}
		}
	})
}

func TestTextRoutinesAgreeWithStrings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		model := []rune(mixedText(90).Draw(t, "text"))
		text := NewText(string(model))
		for range rapid.IntRange(0, len(model)).Draw(t, "tails") {
			if text.Head().String() != string(model[0]) {
				t.Fatalf("the head of %q is %q", text, text.Head())
			}
			text, model = text.Tail(), model[1:]
		}
		separator := rapid.SampledFrom([]string{",", "я", "ab", "😀,"}).Draw(t, "separator")
		pieces := Split(text, NewText(separator))
		if got := SliceFrom(pieces, byPosition); !slices.Equal(got, strings.Split(string(model), separator)) {
			t.Fatalf("%q splits into %q", text, got)
		}
		if got := byPosition(Join(pieces, NewText(separator))); got != string(model) {
			t.Fatalf("the pieces of %q join into %q", text, got)
		}
		if got := SliceFrom(Decompose(text), byPosition); !slices.Equal(got, strings.Split(string(model), "")) {
			t.Fatalf("%q decomposes into %q", text, got)
		}
	})
}
