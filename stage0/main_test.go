package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"stage0": main}) }

func TestScripts(t *testing.T) {
	// A script has no home folder, so it needs to be told where Go's build cache is.
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
			return nil
		},
	})
}

var errorMark = regexp.MustCompile(`// ERROR (\d+): (.*)`)

// TestRejections wants exactly the errors that each file of an archive marks on its lines as
// `// ERROR column: message`. Files under lib/ are there to be imported.
func TestRejections(t *testing.T) {
	for _, name := range []string{"syntax", "names"} {
		t.Run(name, func(t *testing.T) {
			archive, err := txtar.ParseFile(filepath.Join("testdata", "rejected", name+".txtar"))
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(t.TempDir())
			if err := txtar.Write(archive, "."); err != nil {
				t.Fatal(err)
			}
			for _, file := range archive.Files {
				if !strings.HasPrefix(file.Name, "lib/") {
					t.Run(file.Name, func(t *testing.T) { checkRejected(t, file) })
				}
			}
		})
	}
}

func checkRejected(t *testing.T, file txtar.File) {
	var want []string
	for i, line := range strings.Split(string(file.Data), "\n") {
		if mark := errorMark.FindStringSubmatch(line); mark != nil {
			want = append(want, fmt.Sprintf("%s:%d:%s: %s", file.Name, i+1, mark[1], mark[2]))
		}
	}
	_, _, err := translate(file.Name)
	if err == nil || err.Error() != strings.Join(want, "\n") {
		t.Errorf("got\n%v\nwant\n%s", err, strings.Join(want, "\n"))
	}
}

// A file that is cut short at any byte gives a program or a message with a position, never a panic.
func TestTruncatedSource(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/scripts/data.txtar")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	source, positioned := archive.Files[0].Data, regexp.MustCompile(`^cut\.flang:\d+:\d+: `)
	for size := range len(source) {
		if err := os.WriteFile("cut.flang", source[:size], 0o644); err != nil {
			t.Fatal(err)
		}
		if _, _, err := translate("cut.flang"); err != nil && !positioned.MatchString(err.Error()) {
			t.Fatalf("cut at byte %d: %v", size, err)
		}
	}
}
