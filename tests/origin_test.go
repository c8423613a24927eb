package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const tracedSource = `module «Traced»
  exports «Depth»

// The function is on line 5.
function «Depth»
  accepts n: number
  returns number
  if n is at most 0 then 0
  else
    let below equals «Depth» of (n minus 1)
    if below is greater than n then below else below plus 1
`

// Go's own line table says where each instruction came from, which is what traces and profiles read.
func TestEmittedGoPointsAtFlangSource(t *testing.T) {
	t.Parallel()
	for name, shown := range map[string]string{
		"plain.flang":               "plain.flang",
		"a\nfunc (* \u202e:7":       `a\nfunc (* \u202e\u003a7`,
		"\"b\"\r\ufeff:1:2.flang\t": `\"b\"\u000d\ufeff\u003a1\u003a2.flang\t`,
	} {
		root := t.TempDir()
		entry, out := filepath.Join(root, name), filepath.Join(root, "out")
		if err := os.WriteFile(entry, []byte(tracedSource), 0o666); err != nil {
			t.Fatal(err)
		}
		flang(t, 0, "emit", entry, "--target", "go", "--out", out, "--no-cli")
		if unformatted := tool(t, out, "gofmt", "-l", "."); unformatted != "" {
			t.Errorf("%q: gofmt would change:\n%s", name, unformatted)
		}
		tool(t, out, "go", "vet", ".")
		calls := 0
		for line := range strings.Lines(tool(t, out, "go", "build", "-gcflags=-S -l", ".")) {
			if strings.Contains(line, "CALL\t") && strings.Contains(line, ".traced_Depth(SB)") && strings.Contains(line, shown) {
				if calls++; !strings.Contains(line, shown+":5") {
					t.Errorf("%q: a call is not on line 5: %s", name, line)
				}
			}
		}
		if calls == 0 {
			t.Errorf("%q: no call is placed in %s", name, shown)
		}
	}
}

func TestPackageHasOneDirectiveForEachFunction(t *testing.T) {
	t.Parallel()
	entry := filepath.Join(t.TempDir(), "traced.flang")
	emit := func(text string) string {
		if err := os.WriteFile(entry, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		code, _ := flang(t, 0, "emit", entry, "--target", "go", "--runtime", "example.test/rt", "--file", "traced.flang.go")
		return code
	}
	want := strings.ReplaceAll(emit(tracedSource), "\n//line traced.flang:5\n", "\n//line traced.flang:7\n")
	got := emit("\n\n" + tracedSource)
	marked := strings.Count(got, "//line traced.flang:7\nfunc ")
	if got != want || marked == 0 || marked != strings.Count(got, "//line ") {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
