package lsp

import (
	"regexp"
	"strings"
	"unicode/utf16"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"flang/base/diagnostic"
)

// byteOrderMark takes up a position for the client, but no column for the compiler.
const byteOrderMark = "\ufeff"

var lineBreak = regexp.MustCompile(`\r\n?|\n`)

// text converts between the compiler's places, which count code points from 1, and the protocol's,
// which count UTF-16 units from 0. A place past the end of a line or of the text is at that end.
type text struct {
	content string
	// breaks has the start and the end of each line break, in bytes.
	breaks [][]int
}

func newText(content string) text { return text{content, lineBreak.FindAllStringIndex(content, -1)} }

// line gives the bounds of a line, counted from 0, without its break.
func (t text) line(number int) (start, end int) {
	if number > len(t.breaks) {
		return len(t.content), len(t.content)
	}
	if number > 0 {
		start = t.breaks[number-1][1]
	}
	if number == len(t.breaks) {
		return start, len(t.content)
	}
	return start, t.breaks[number][0]
}

func (t text) offset(at protocol.Position) int {
	start, end := t.line(int(at.Line))
	left := int(at.Character)
	for i, r := range t.content[start:end] {
		if left -= utf16.RuneLen(r); left < 0 {
			return start + i
		}
	}
	return end
}

// around gives the line of a position, cut there.
func (t text) around(at protocol.Position) (before, after string) {
	start, end := t.line(int(at.Line))
	cut := t.offset(at)
	return t.content[start:cut], t.content[cut:end]
}

func (t text) position(line, column int) protocol.Position {
	if line > len(t.breaks)+1 {
		return t.endOfLine(len(t.breaks) + 1)
	}
	number := max(line-1, 0)
	start, end := t.line(number)
	if number == 0 && strings.HasPrefix(t.content, byteOrderMark) {
		column++
	}
	character := 0
	for _, r := range t.content[start:end] {
		if column--; column <= 0 {
			break
		}
		character += utf16.RuneLen(r)
	}
	return protocol.Position{Line: uint32(number), Character: uint32(character)}
}

// endOfLine takes a line counted from 1.
func (t text) endOfLine(line int) protocol.Position { return t.position(line, len(t.content)+1) }

func (t text) rangeOf(span diagnostic.Span) protocol.Range {
	return protocol.Range{
		Start: t.position(span.Line, span.Column),
		End:   t.position(span.Line, span.Column+max(span.Width, 1)),
	}
}

// touches counts the position just past the span, where the cursor is after typing a name.
func (t text) touches(span diagnostic.Span, at protocol.Position) bool {
	if span.Line != int(at.Line)+1 {
		return false
	}
	stretch := t.rangeOf(span)
	return stretch.Start.Character <= at.Character && at.Character <= stretch.End.Character
}

func (t text) edited(stretch protocol.Range, replacement string) text {
	start, end := t.offset(stretch.Start), t.offset(stretch.End)
	return newText(t.content[:min(start, end)] + replacement + t.content[max(start, end):])
}

func units(s string) uint32 { return uint32(len(utf16.Encode([]rune(s)))) }
