package tests

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// Each case is one function with one guard. What the ledger says to write must remove that guard.
func TestAdviceRemovesTheGuard(t *testing.T) {
	const english = "module «M»\nrecord «R»\n  row: list number\n" +
		"total function «F»\n  accepts xs: list number, s: string, r: «R», n: nat, k: number, w: u32\n  returns %s\n"
	const russian = "модуль «М»\nтотальная функция «Ф»\n  принимает ряд: список числа, н: число\n  возвращает %s\n"
	detail := regexp.MustCompile(`guarded: need (.*?)(?:; write: (.*))?\n`)
	for _, c := range []struct {
		header, result, body, fact string
		isAdvised                  bool
	}{
		{english, "number", "item n in xs", "1 <= n and n <= length xs", true},
		{english, "number", "item k in xs", "k whole and 1 <= k and k <= length xs", true},
		{english, "number", "item (n plus 1) in r.row", "(n plus 1) <= length r.row", true},
		{english, "number", "let place equals k times 2 minus 1\n  item place in [4, 5]", "place whole", true},
		{english, "number", "if k is at least 1 and also k is at most 2 then item k in [4, 5] else 0", "k whole", true},
		{english, "number", "head xs", "xs not empty", true},
		{english, "string", "substring s from n to k", "k whole", true},
		{english, "string", "character by code n", "n whole, in", true},
		{english, "u8", "u8 w", "w <= 255", true},
		{english, "u32", "w shifted left by n", "n <= 31", true},
		{russian, "число", "элемент (н делить на 2) в ряд", "(н divided by 2) whole", true},
		{english, "number", "let first equals function x → head xs\n  first of n", "xs not empty", false},
		{english, "number", "item 3 in [4, 5]", "3 <= length", false},
		{english, "number", "if empty xs then head xs else 0", "xs not empty", false},
		{english, "number", "head (filter xs where x → x is at least k)", "(...) not empty", false},
		{english, "number", "if n is at most 0 then head xs else «F» of [] and s and r and (n minus 1) and k and w", "xs", false},
	} {
		t.Run(c.body, func(t *testing.T) {
			header, body := fmt.Sprintf(c.header, c.result), "  "+c.body+"\n"
			before, _ := flang(t, 0, "check", "--proof", "ledger", saved(t, header+body))
			found := detail.FindStringSubmatch(before)
			if found == nil || !strings.HasPrefix(found[1], c.fact) || (found[2] != "") != c.isAdvised {
				t.Fatalf("want the fact %q and advice %v in\n%s", c.fact, c.isAdvised, before)
			}
			switch advice := found[2]; advice {
			case "":
				return
			case "k: nat":
				header = strings.Replace(header, "k: number", advice, 1)
			default:
				header += "  " + advice + "\n"
			}
			if after, _ := flang(t, 0, "check", "--proof", "ledger", saved(t, header+body)); detail.MatchString(after) {
				t.Errorf("%s leaves a guard:\n%s", found[2], after)
			}
		})
	}
}

// The expansion of state parameters makes temporaries, which a detail does not name.
func TestDetailsShowStatesAsWritten(t *testing.T) {
	ledger, _ := flang(t, 0, "check", "--proof", "ledger", saved(t, `module «M»
total function «Positive» accepts xs: list number returns list number
  filter xs where x → x is greater than 0
total function «Take» accepts !xs: list number, !n: number returns list number
  ensures «starts with one» (head !xs) equals (head result)
  «Positive» of xs
total function «F» accepts xs: list number, n: number returns number
  head («Take» of !xs and !n)
`))
	for _, want := range []string{"need !xs not empty", "need result not empty", "need («Take» of ...) not empty"} {
		if !strings.Contains(ledger, want) {
			t.Errorf("want %q in\n%s", want, ledger)
		}
	}
}
