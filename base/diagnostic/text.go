package diagnostic

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"
)

const (
	// longLine is the most code points of a line that is shown whole. It is wider than a written
	// line, and keeps a generated one from filling the screen.
	longLine = 140
	// margin is how much of a longer line is shown on each side of a span, and of the span itself.
	margin = 40
)

// Printer writes diagnostics as text, each with its source line and a caret.
type Printer struct {
	Out    io.Writer
	Colour bool
	// Source gives the text of a file, or nothing when it cannot be shown.
	Source func(path string) string
}

// Print writes the diagnostics with a blank line after each.
func (p Printer) Print(all []Diagnostic) {
	lines := map[string][]string{}
	for _, d := range all {
		if lines[d.File] == nil {
			lines[d.File] = splitLines(p.Source(d.File))
		}
		io.WriteString(p.Out, p.render(d, lines[d.File]))
	}
}

// splitLines counts lines as the lexer does.
func splitLines(text string) []string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	return strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n")
}

func (p Printer) render(d Diagnostic, lines []string) string {
	accent := color.FgRed
	if d.Severity == Warning {
		accent = color.FgYellow
	}
	number := strconv.Itoa(d.Span.Line)
	indent := strings.Repeat(" ", len(number))
	bar := p.paint("|", color.FgBlue)

	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n", p.paint(fmt.Sprintf("%s[%s]", d.Severity, d.Code), accent), visible(d.Message))
	fmt.Fprintf(&text, "%s%s %s:%d:%d\n", indent, p.paint("-->", color.FgBlue), visible(d.File), d.Span.Line, d.Span.Column)
	if hasText := len(lines) > 1 || lines[0] != ""; hasText && d.Span.Line >= 1 && d.Span.Line <= len(lines) {
		before, within, after := cut(lines[d.Span.Line-1], d.Span)
		carets := p.paint(strings.Repeat("^", max(1, width(within))), accent)
		fmt.Fprintf(&text, "%s %s\n", indent, bar)
		fmt.Fprintf(&text, "%s %s%s\n", p.paint(number, color.FgBlue), bar, strings.TrimRight(" "+before+within+after, " "))
		fmt.Fprintf(&text, "%s %s %s%s\n", indent, bar, strings.Repeat(" ", width(before)), carets)
	}
	if d.Hint != "" {
		fmt.Fprintf(&text, "%s: %s\n", p.paint("hint", color.FgCyan), visible(d.Hint))
	}
	return text.String() + "\n"
}

func (p Printer) paint(text string, hue color.Attribute) string {
	if !p.Colour {
		return text
	}
	style := color.New(hue, color.Bold)
	style.EnableColor()
	return style.Sprint(text)
}

// cut splits a line around a span, as the three parts are to be shown.
func cut(line string, span Span) (before, within, after string) {
	points := []rune(line)
	reach := longLine
	if len(points) > longLine {
		reach = margin
	}
	start := min(max(span.Column-1, 0), len(points))
	end := min(start+min(max(span.Width, 1), reach), len(points))
	first, last := max(start-reach, 0), min(end+reach, len(points))
	before, within, after = string(points[first:start]), string(points[start:end]), string(points[end:last])
	if first > 0 {
		before = "..." + before
	}
	if last < len(points) {
		after += "..."
	}
	return visible(before), visible(within), visible(after)
}

// visible replaces what would move the cursor or command the terminal.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\t", "    "))
}

// width counts terminal cells. Cyrillic letters and guillemets take one whatever the locale.
func width(text string) int {
	return (&runewidth.Condition{StrictEmojiNeutral: true}).StringWidth(text)
}
