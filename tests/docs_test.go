package tests

// The manual is run as a reader would run it. Each page has a folder of its own, holding a copy of
// corpus/, and its fenced blocks are taken in order. The words after a fence say what to do:
//
//	flang                 must pass `flang check`, examples included
//	flang fails=CODE      must be rejected with that code and no other
//	flang fragment        is not a whole program, and is left alone
//	LANGUAGE file=NAME    is also saved under that name, for later blocks
//	console               each `$ ` line goes to sh, and must print the lines below it

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"flang/base/diagnostic"
	"flang/internal/cli"
)

var update = flag.Bool("update", false, "rewrite the goldens, the outputs in the manual's console blocks, and the TextMate grammar")

// piece is a stretch of a page: prose, or the inside of a fenced block.
type piece struct {
	line int
	// fence is the line that opens the block, and is empty for prose.
	fence string
	text  string
}

func (p piece) words() []string { return strings.Fields(strings.TrimLeft(p.fence, "`")) }

func (p piece) is(language string) bool { return slices.Index(p.words(), language) == 0 }

func (p piece) option(name string) string {
	for _, word := range p.words() {
		if value, ok := strings.CutPrefix(word, name+"="); ok {
			return value
		}
	}
	return ""
}

// pieces cuts a page so that the texts, joined, are the page again. Fences stay in the prose.
func pieces(t *testing.T, page string) []piece {
	t.Helper()
	all := []piece{{line: 1}}
	for i, line := range slices.Collect(strings.Lines(read(t, page))) {
		last := &all[len(all)-1]
		switch {
		case !strings.HasPrefix(line, "```"):
			last.text += line
		case last.fence == "":
			last.text += line
			all = append(all, piece{line: i + 1, fence: line})
		default:
			all = append(all, piece{line: i + 1, text: line})
		}
	}
	if last := all[len(all)-1]; last.fence != "" {
		t.Fatalf("%s:%d: the block is never closed", page, last.line)
	}
	return all
}

func pages(t *testing.T) []string {
	t.Helper()
	found, err := filepath.Glob("docs/*.md")
	must(t, err)
	return append(found, "README.md")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestManualBlocks(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	bin := t.TempDir()
	must(t, os.Symlink(self, filepath.Join(bin, "flang")))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("FLANG_UNPROVEN", "")
	for _, page := range pages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			runPage(t, page)
		})
	}
}

func runPage(t *testing.T, page string) {
	folder := t.TempDir()
	must(t, os.CopyFS(filepath.Join(folder, "corpus"), os.DirFS("corpus")))
	var rewritten strings.Builder
	for _, p := range pieces(t, page) {
		place := fmt.Sprintf("%s:%d", page, p.line)
		name := p.option("file")
		path := filepath.Join(folder, cmp.Or(name, "unnamed.flang"))
		isProgram := p.is("flang") && !slices.Contains(p.words(), "fragment")
		if name != "" || isProgram {
			must(t, os.MkdirAll(filepath.Dir(path), 0o777))
			must(t, os.WriteFile(path, []byte(p.text), 0o666))
		}
		if isProgram {
			checkProgram(t, place, path, p.option("fails"))
		}
		if p.is("console") {
			got := transcript(t, place, folder, p.text)
			if got != p.text && !*update {
				t.Errorf("%s shows\n%s\nbut a reader gets\n%s\n(-update rewrites it)", place, p.text, got)
			}
			p.text = got
		}
		rewritten.WriteString(p.text)
	}
	if *update && rewritten.String() != read(t, page) {
		must(t, os.WriteFile(page, []byte(rewritten.String()), 0o666))
	}
}

// checkProgram demands that the codes of a file's errors are exactly the wanted one, or none.
func checkProgram(t *testing.T, place, path, want string) {
	t.Helper()
	var out, complaints strings.Builder
	status := cli.Run([]string{"check", "--json", path}, nil, &out, &complaints)
	var codes []string
	for _, d := range decode[struct{ Diagnostics []diagnostic.Diagnostic }](t, out.String()).Diagnostics {
		if d.Severity == diagnostic.Error {
			codes = append(codes, d.Code)
		}
	}
	if got := strings.Join(slices.Compact(codes), " "); got != want || (status == 0) != (want == "") {
		t.Errorf("%s: exit %d with errors %q, want %q\n%s%s", place, status, got, want, &out, &complaints)
	}
}

// transcript gives a console block with today's outputs. `$?` carries from one line to the next.
func transcript(t *testing.T, place, folder, shown string) string {
	t.Helper()
	var got strings.Builder
	status := 0
	for line := range strings.Lines(shown) {
		typed, ok := strings.CutPrefix(line, "$ ")
		if !ok {
			continue
		}
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
		command := exec.CommandContext(ctx, "sh", "-c", fmt.Sprintf("(exit %d); %s", status, typed))
		command.Dir, command.WaitDelay = folder, time.Second
		output, err := command.CombinedOutput()
		cancel()
		// From 126 up, the status is the shell's own: it could not run the command.
		if status = command.ProcessState.ExitCode(); status < 0 || status >= 126 {
			t.Fatalf("%s: %s%v\n%s", place, line, err, output)
		}
		got.WriteString(line)
		for printed := range strings.Lines(string(output)) {
			got.WriteString(strings.TrimRight(printed, " \n") + "\n")
		}
	}
	return got.String()
}

var (
	helpCommand = regexp.MustCompile(`(?m)^  ([a-z]+)\b`)
	helpFlag    = regexp.MustCompile(`(?m)^  (?:-\w, |    )--(\[no-\])?([\w-]+)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
)

// A flag belongs in its command's section, or in that of the shared flags.
func TestManualNamesEveryFlag(t *testing.T) {
	sections := map[string]string{}
	for section := range strings.SplitSeq(read(t, "docs/commands.md"), "\n## ") {
		title, body, _ := strings.Cut(section, "\n")
		sections[title] = body
	}
	overview, _ := flang(t, 0, "--help")
	commands := helpCommand.FindAllStringSubmatch(overview, -1)
	if len(commands) == 0 {
		t.Fatalf("no commands in\n%s", overview)
	}
	for _, command := range commands {
		name := command[1]
		section, ok := sections["flang "+name]
		if !ok {
			t.Errorf("docs/commands.md has no section for flang %s", name)
		}
		help, _ := flang(t, 0, name, "--help")
		flags := helpFlag.FindAllStringSubmatch(help, -1)
		if len(flags) == 0 {
			t.Fatalf("no flags in\n%s", help)
		}
		for _, found := range flags {
			spelling := "--" + strings.Trim(found[1], "[]") + found[2]
			if !regexp.MustCompile("`" + spelling + "[` ]").MatchString(section + sections["Shared flags"]) {
				t.Errorf("docs/commands.md does not describe flang %s %s", name, spelling)
			}
		}
	}
}

func TestManualLinks(t *testing.T) {
	for _, page := range pages(t) {
		for _, found := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose(t, page), ""), -1) {
			if strings.Contains(found[1], "://") {
				continue
			}
			path, anchor, _ := strings.Cut(found[1], "#")
			target := filepath.Join(filepath.Dir(page), cmp.Or(path, filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(t, target), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
		if page != "README.md" && !strings.Contains(read(t, "README.md"), "]("+page+")") {
			t.Errorf("README.md does not link to %s", page)
		}
	}
}

func prose(t *testing.T, page string) string {
	t.Helper()
	var text strings.Builder
	for _, p := range pieces(t, page) {
		if p.fence == "" {
			text.WriteString(p.text)
		}
	}
	return text.String()
}

// anchors gives the fragment by which each heading of a page is linked to.
func anchors(t *testing.T, page string) (all []string) {
	t.Helper()
	for _, found := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		all = append(all, strings.Map(func(r rune) rune {
			switch {
			case r == ' ':
				return '-'
			case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
				return unicode.ToLower(r)
			}
			return -1
		}, found[1]))
	}
	return all
}
