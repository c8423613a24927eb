package main

import (
	"slices"
	"strings"
)

var syllables = []string{"ka", "to", "mi", "ra", "sen", "lo", "du", "ve", "nor", "pi", "sha", "gu", "el"}

func wordsKernel(n int) int {
	var table *tally
	for seed := 1; seed <= n; seed++ {
		for _, word := range strings.Split(randomLine(seed), " ") {
			table = table.with(word, table.countOf(word)+1)
		}
	}
	ranked := table.appendTo(nil)
	slices.SortStableFunc(ranked, func(a, b *tally) int { return b.count - a.count })
	sum := len(ranked)
	for _, entry := range ranked[:min(100, len(ranked))] {
		sum = mix(sum, entry.count*len(entry.word)+int(entry.word[0]))
	}
	return sum
}

func randomLine(seed int) string {
	words := make([]string, 12)
	for i := range words {
		switch random := draw(draw(seed*12 + i + 1)); random % 4 {
		case 0:
			words[i] = syllables[random%13]
		case 1:
			words[i] = syllables[random%13] + syllables[random%11]
		default:
			words[i] = syllables[random%13] + syllables[random%11] + syllables[random%7]
		}
	}
	return strings.Join(words, " ")
}

// A tally is a balanced search tree, as the library's map is, but changes in place. Nil is empty.
type tally struct {
	word         string
	count, level int
	left, right  *tally
}

func (t *tally) countOf(word string) int {
	for t != nil {
		switch order := strings.Compare(word, t.word); {
		case order < 0:
			t = t.left
		case order > 0:
			t = t.right
		default:
			return t.count
		}
	}
	return 0
}

// with sets a count, and balances as an AA tree does.
func (t *tally) with(word string, count int) *tally {
	if t == nil {
		return &tally{word: word, count: count, level: 1}
	}
	switch order := strings.Compare(word, t.word); {
	case order < 0:
		t.left = t.left.with(word, count)
	case order > 0:
		t.right = t.right.with(word, count)
	default:
		t.count = count
	}
	if left := t.left; left != nil && left.level == t.level {
		t.left, left.right = left.right, t
		t = left
	}
	if right := t.right; right != nil && right.right != nil && right.right.level == t.level {
		t.right, right.left = right.left, t
		right.level++
		t = right
	}
	return t
}

func (t *tally) appendTo(entries []*tally) []*tally {
	if t == nil {
		return entries
	}
	return t.right.appendTo(append(t.left.appendTo(entries), t))
}
