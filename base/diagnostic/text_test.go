package diagnostic

import (
	"strings"
	"testing"
)

func printed(text string, span Span, colour bool) string {
	var out strings.Builder
	d := Diagnostic{Code: "FLANG_TYPE", Severity: Error, Message: "wrong", File: "a.flang", Span: span}
	Printer{Out: &out, Colour: colour, Source: func(string) string { return text }}.Print([]Diagnostic{d})
	return out.String()
}

func TestCaretsAlignByDisplayWidth(t *testing.T) {
	long := strings.Repeat("x", 5000)
	for _, c := range []struct {
		name, text   string
		span         Span
		line, carets string
	}{
		{"Cyrillic", "то «Имя» от х", Span{1, 4, 5}, "то «Имя» от х", "   ^^^^^"},
		{"wide letters", "如果 名字 x", Span{1, 4, 2}, "如果 名字 x", "     ^^^^"},
		{"a combining mark", "и\u0306 x", Span{1, 4, 1}, "и\u0306 x", "  ^"},
		{"a tab", "\tx", Span{1, 2, 1}, "    x", "    ^"},
		{"BOM and CRLF", "\ufeffab\r\nc", Span{1, 2, 1}, "ab", " ^"},
		{"a lone CR", "ab\rc", Span{1, 2, 1}, "ab", " ^"},
		{"past the end", "ab", Span{1, 9, 3}, "ab", "  ^"},
		{"no width", "ab", Span{1, 1, 0}, "ab", "^"},
		{"an escape", "\x1b[2Jx", Span{1, 5, 1}, "\ufffd[2Jx", "    ^"},
		{"a long line", long + "y" + long, Span{1, 5001, 1},
			"..." + long[:margin] + "y" + long[:margin] + "...", strings.Repeat(" ", margin+3) + "^"},
	} {
		if got, want := printed(c.text, c.span, false), "  |\n1 | "+c.line+"\n  | "+c.carets+"\n\n"; !strings.HasSuffix(got, want) {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got, want)
		}
	}
}

func TestNoExcerptWithoutSource(t *testing.T) {
	if got := printed("", Span{1, 1, 0}, false); got != "error[FLANG_TYPE]: wrong\n --> a.flang:1:1\n\n" {
		t.Errorf("got %q", got)
	}
}

func TestColourOnlyWhenAsked(t *testing.T) {
	for _, colour := range []bool{false, true} {
		if got := printed("x", Span{1, 1, 1}, colour); strings.Contains(got, "\x1b[") != colour {
			t.Errorf("with colour %v: %q", colour, got)
		}
	}
}
