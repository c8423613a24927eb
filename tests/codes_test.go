package tests

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"flang/base/diagnostic"
)

var (
	codeWord     = regexp.MustCompile(`FLANG_[A-Z_]*[A-Z]\b`)
	indentedLine = regexp.MustCompile(`(?m)^    (.*\n?)`)
	// variables look like codes, but are read from the environment or by the C preprocessor.
	variables = []string{"FLANG_CACHE", "FLANG_MODULE_DIR", "FLANG_MODULE_ROOT", "FLANG_OPTIMISE", "FLANG_MALLOC"}
)

func TestEveryCodeIsExplainedAndTested(t *testing.T) {
	raised, tested, explained := map[string]string{}, map[string]bool{}, map[string]bool{}
	for _, root := range strings.Fields("self proof ledger emit std runtime internal stage1 cmd tests") {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			path = filepath.ToSlash(path)
			if path == "stage1/internal" {
				return fs.SkipDir
			}
			if err != nil || !entry.Type().IsRegular() || strings.HasSuffix(path, ".md") {
				return err
			}
			isTest := root == "tests" || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "/testdata/")
			for _, code := range codeWord.FindAllString(read(t, path), -1) {
				if isTest {
					tested[code] = true
				} else if !slices.Contains(variables, code) && !strings.HasSuffix(code, "_H") {
					raised[code] = path
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, entry := range diagnostic.Catalogue() {
		explained[entry.Code] = true
	}
	for code, path := range raised {
		if !explained[code] {
			t.Errorf("%s, in %s, has no entry in docs/errors.md", code, path)
		}
		if !tested[code] {
			t.Errorf("%s, in %s, has no test", code, path)
		}
	}
}

// An example with a marker is a whole program, and is run as a conformance case.
func TestCatalogueExamples(t *testing.T) {
	for _, entry := range diagnostic.Catalogue() {
		t.Run(entry.Code, func(t *testing.T) {
			if !strings.HasSuffix(entry.Summary, ".") || strings.Contains(entry.Text, "](") {
				t.Error("flang explain prints the entry as it is: it needs a first line that is a sentence, and no links")
			}
			var text string
			for _, line := range indentedLine.FindAllStringSubmatch(entry.Text, -1) {
				text += line[1]
			}
			if text == "" {
				t.Fatal("the entry has no example")
			}
			path := write(t, "example.flang", text)
			if errorMarker.MatchString(text) {
				expectErrors(t, path, text)
			} else if callMarker.MatchString(text) {
				execute(t, "--target=vm", path, text)
			}
		})
	}
}

// write puts a file into a folder of its own.
func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
