package rt

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestLayoutsKeepTheOrderOfItems(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOf(rapid.Int()).Draw(t, "items")
		for name, got := range map[string][]int{
			"stack": StackItems(StackOf(items...)),
			"cells": CellsItems(CellsOf(items...)),
			"list":  Items(ListOver(items)),
		} {
			if !slices.Equal(got, items) {
				t.Fatalf("a %s of %v has %v", name, items, got)
			}
		}
	})
}

// Each call prepends twice to the list that it was given, as a search does, and reads it afterwards.
func TestNestedVersionsOfAStackOutliveItsArray(t *testing.T) {
	var search func(s Stack[int], model []int)
	search = func(s Stack[int], model []int) {
		for branch := 0; branch < 2 && len(model) < 11; branch++ {
			mark := 10*len(model) + branch
			search(s.Prepend(mark), slices.Concat([]int{mark}, model))
			if !slices.Equal(StackItems(s), model) {
				t.Fatalf("the stack is %v, want %v", StackItems(s), model)
			}
		}
	}
	search(Stack[int]{}, nil)
}

func TestReplacingLeavesTheOldListAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOfN(rapid.IntRange(0, 9), 0, 9).Draw(t, "items")
		offset := rapid.IntRange(-1, len(items)).Draw(t, "offset")
		want := slices.Clone(items)
		if offset >= 0 && offset < len(items) {
			want[offset] = -1
		}
		slice, stack, chain := slices.Clone(items), StackOf(items...), List[int]{}
		for _, item := range slices.Backward(items) {
			// The first prepend takes the room, so the second starts a new link.
			Prepend(chain, 0)
			chain = Prepend(chain, item)
		}
		check := func(what string, want []int, got ...[]int) {
			for _, one := range got {
				if !slices.Equal(one, want) {
					t.Fatalf("%s is %v, want %v", what, one, want)
				}
			}
		}
		check("a copy", want, SliceReplace(slice, offset, -1), StackItems(StackReplace(stack, offset, -1)),
			Items(ListReplace(chain, offset, -1)))
		check("the old list", items, slice, StackItems(stack), Items(chain))
		check("the list written to", want, SliceOverwrite(slice, offset, -1),
			StackItems(StackOverwrite(stack, offset, -1)), Items(ListOverwrite(chain, offset, -1)))
	})
}

func TestOnlyWholeNumbersAreOffsets(t *testing.T) {
	for _, position := range []float64{0.5, -1, math.Copysign(0, -1), math.NaN(), math.Inf(1), 1e300} {
		if offset := OffsetIfWhole(position, 0); offset != -1 {
			t.Errorf("%v has the offset %d", position, offset)
		}
	}
	if offset := OffsetIfWhole(3, 1); offset != 2 {
		t.Errorf("the third item has the offset %d", offset)
	}
}

func TestGrowingAViewLeavesItsSourceAlone(t *testing.T) {
	all := append(make([]int, 0, 8), 1, 2, 3, 4)
	prefix := Push(AddPrefix(nil, all, 2), 9, 0)
	list := Add(ListOver(all[:2]), 9)
	if !slices.Equal(all, []int{1, 2, 3, 4}) || !slices.Equal(prefix, []int{1, 2, 9}) || At(list, 2) != 9 {
		t.Errorf("the source is %v, and its prefixes grew to %v and %v", all, prefix, Items(list))
	}
}

func TestRecycledArraysHaveTheRoomAskedFor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dead := make([]int64, rapid.IntRange(1, 300).Draw(t, "dead"))
		// What is recycled may be a tail, and what comes before it may be alive.
		skipped := rapid.IntRange(0, len(dead)).Draw(t, "skipped")
		Recycle(dead[skipped:])
		count := rapid.IntRange(1, 300).Draw(t, "count")
		items := ReserveRecycled([]float64{7}, float64(count))
		for range count {
			items = Fill(items, 1)
		}
		if items[0] != 7 || slices.ContainsFunc(dead[:skipped], func(item int64) bool { return item != 0 }) {
			t.Fatalf("the new slice starts with %v, and the live items are %v", items[0], dead[:skipped])
		}
	})
}
