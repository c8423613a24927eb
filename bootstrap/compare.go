package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/sergi/go-diff/diffmatchpatch"

	"flang/base/source"
)

const (
	// contextLines surround each change.
	contextLines = 3
	// maxLines of a diff are enough to see the cause; a changed back end alters every line.
	maxLines = 200
)

// output is the Go that one stage emitted.
type output struct {
	name  string
	files []source.File
}

func byPath(files []source.File) map[string]string {
	texts := map[string]string{}
	for _, file := range files {
		texts[file.Path] = file.Text
	}
	return texts
}

// digest is the SHA-256 of the files' names and contents.
func digest(files []source.File) string {
	hash, texts := sha256.New(), byPath(files)
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		fmt.Fprintf(hash, "%s %d\n%s", path, len(texts[path]), texts[path])
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// showDifference prints a unified diff, and reports whether there is any difference.
func showDifference(out io.Writer, before, after output) bool {
	old, fresh := byPath(before.files), byPath(after.files)
	var lines []string
	differing := 0
	for _, path := range slices.Sorted(maps.Keys(byPath(slices.Concat(before.files, after.files)))) {
		oldText, wasThere := old[path]
		freshText, isThere := fresh[path]
		if wasThere == isThere && oldText == freshText {
			continue
		}
		differing++
		if len(lines) <= maxLines {
			lines = append(lines, heading("---", before.name, path, wasThere), heading("+++", after.name, path, isThere))
			lines = append(lines, hunks(editScript(oldText, freshText))...)
		}
	}
	for _, line := range lines[:min(len(lines), maxLines)] {
		fmt.Fprintln(out, line)
	}
	if len(lines) > maxLines {
		fmt.Fprintf(out, "... and more; files that differ: %d\n", differing)
	}
	return differing > 0
}

func heading(mark, folder, path string, exists bool) string {
	if !exists {
		return color.New(color.Bold).Sprint(mark, " /dev/null")
	}
	return color.New(color.Bold).Sprintf("%s %s/%s", mark, folder, path)
}

// edit is a line of either text, with how many lines of each come before it.
type edit struct {
	operation  diffmatchpatch.Operation
	text       string
	old, fresh int
}

// editScript ends with an empty edit that holds the totals.
func editScript(before, after string) []edit {
	differ := diffmatchpatch.New()
	left, right, table := differ.DiffLinesToRunes(before, after)
	var script []edit
	var next edit
	for _, diff := range differ.DiffCharsToLines(differ.DiffMainRunes(left, right, false), table) {
		for line := range strings.Lines(diff.Text) {
			script = append(script, edit{diff.Type, strings.TrimSuffix(line, "\n"), next.old, next.fresh})
			if diff.Type != diffmatchpatch.DiffInsert {
				next.old++
			}
			if diff.Type != diffmatchpatch.DiffDelete {
				next.fresh++
			}
		}
	}
	return append(script, next)
}

func hunks(script []edit) []string {
	count := len(script) - 1
	isShown := func(i int) bool {
		return slices.ContainsFunc(script[max(i-contextLines, 0):min(i+contextLines+1, count)], func(e edit) bool {
			return e.operation != diffmatchpatch.DiffEqual
		})
	}
	var lines []string
	for start := 0; start < count; start++ {
		if !isShown(start) {
			continue
		}
		end := start
		for end < count && isShown(end) {
			end++
		}
		from, to := script[start], script[end]
		lines = append(lines, color.CyanString("@@ -%s +%s @@", stretch(from.old, to.old), stretch(from.fresh, to.fresh)))
		for _, e := range script[start:end] {
			lines = append(lines, e.line())
		}
		start = end
	}
	return lines
}

// stretch gives a hunk's first line and length; an empty hunk is placed by the line before it.
func stretch(from, to int) string { return fmt.Sprintf("%d,%d", min(from+1, to), to-from) }

func (e edit) line() string {
	switch e.operation {
	case diffmatchpatch.DiffDelete:
		return color.RedString("-%s", e.text)
	case diffmatchpatch.DiffInsert:
		return color.GreenString("+%s", e.text)
	}
	return " " + e.text
}
