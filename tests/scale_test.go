package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"flang/bench/shape"
)

func saved(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "large.flang")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestLargePrograms(t *testing.T) {
	for _, s := range shape.All() {
		t.Run(s.Name, func(t *testing.T) {
			path := saved(t, s.Write(s.Size))
			if s.Value == nil {
				_, complaints := flang(t, 1, "check", path)
				if got := strings.Count(complaints, "error["); got != s.Size {
					t.Errorf("%d errors, want %d", got, s.Size)
				}
				return
			}
			flang(t, 0, "check", path)
			got, _ := flang(t, 0, "run", path, "--function", "Main", "--args", shape.Arguments)
			if want := strconv.Itoa(s.Value(s.Size)); strings.TrimSpace(got) != want {
				t.Errorf("got %q, want %s", got, want)
			}
		})
	}
}

// lines repeats a format whose operands are a number from 1 to n and the one before it.
func lines(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"\n", i+1, i)
	}
	return text.String()
}

func TestRefusalPastEachLimit(t *testing.T) {
	const (
		pair  = "record «Two» of «A» and «B»\n  a: «A»\n  b: «B»\n\n"
		start = "function «Main»\n  accepts v0: number\n  returns number\n"
	)
	flags := "type «Flags»\n  variant «Flags» contains " +
		strings.ReplaceAll(strings.TrimSpace(lines(30, "a%d: boolean, b%d: boolean")), "\n", ", ") +
		"\n\nfunction «Main»\n  accepts flags: «Flags»\n  returns number\n  match flags\n"
	for _, c := range []struct{ name, text, want string }{
		{"parentheses", start + "  " + strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000), "1000 levels"},
		{"written type", "type «T» is " + strings.Repeat("list ", 5000) + "number", "1000 levels"},
		{"alias", pair + "type «T0» is number\n" + lines(60, "type «T%d» is «Two» of «T%d» and «T%[2]d»"), "2000 parts"},
		{"inferred type", pair + start + lines(60, "  let v%d equals record «Two» {a = v%d, b = v%[2]d}") + "  1", "2000 parts"},
		{"lets", start + lines(60_000, "  let v%d equals v%d") + "  1", "chain of more than 50000"},
		{"operators", start + "  1" + strings.Repeat(" plus 1", 60_000), "chain of more than 50000"},
		{"match", flags + lines(30, "    case «Flags» {a%d = true, b%d = true} then 1") + "    case any then 0", "too many ways"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, complaints := flang(t, 1, "check", saved(t, "module «Large»\n\n"+c.text+"\n"))
			if n := strings.Count(complaints, c.want); n == 0 || n != strings.Count(complaints, "error[") {
				t.Errorf("want only errors about %q, got\n%.1000s", c.want, complaints)
			}
		})
	}
}

func TestCopiesThatDoubleAtEveryCallAreRefused(t *testing.T) {
	t.Parallel()
	program := "record «Box» of «A»\n  value: «A»\n\n" +
		"total function «F0» of «A» accepts x: «A» returns number\n  1\n" +
		lines(30, "total function «F%d» of «A» accepts x: «A» returns number\n"+
			"  («F%d» of [x]) plus («F%[2]d» of «Box» {value = x})")
	_, complaints := flang(t, 1, "run", saved(t, program), "--function", "F30", "--args", `{"x": 1}`)
	if !strings.Contains(complaints, "error[FLANG_TYPE]: generic code is used at too many types") {
		t.Errorf("got %.1000s", complaints)
	}
}

// Each of 150 links is passed each of 150 function values, which would make 22,500 copies.
func TestInliningGivesWayToTooManyCopies(t *testing.T) {
	t.Parallel()
	const link = "total function «L%d» accepts f: number → number, xs: list number returns number\n" +
		"  if empty xs then «L%d» of f and xs else «L%[1]d» of f and (tail xs)"
	program := "module «Copies»\n  exports «Main»\n\n" +
		"total function «L0» accepts f: number → number, xs: list number returns number\n  f of 1\n" +
		lines(150, link) + "total function «Main» returns number\n  let v0 equals 0\n" +
		lines(150, "  let v%d equals v%d plus («L150» of (function x → x plus %[1]d) and [1])") + "  v150\n"
	path := saved(t, program)
	code, _ := flang(t, 0, "emit", path, "--target", "go", "--audit-guards", "--dump", "tail-calls")
	if n := strings.Count(code, "\nfunction «L150»"); n != 1 {
		t.Errorf("the first link has %d copies, want 1", n)
	}
	if got, _ := flang(t, 0, "run", path, "--function", "Main", "--target", "go"); strings.TrimSpace(got) != "11475" {
		t.Errorf("got %q, want 11475", got)
	}
}
