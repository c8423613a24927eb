package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"flang/base/source"
	"flang/stage1"
)

var (
	commentText = regexp.MustCompile(`(?m)(?:^|[ \t])(//.*?)[ \t\r]*$`)
	treePlace   = regexp.MustCompile(`"(line|column|width)":\d+`)
)

// The formatter confirms its own work. This test trusts none of that: it compares what `flang ast`
// says of a copy before and after.
func TestFormattingKeepsTreesAndComments(t *testing.T) {
	t.Parallel()
	copied := t.TempDir()
	for _, folder := range []string{"tests/conformance", "corpus", "std"} {
		if err := os.CopyFS(filepath.Join(copied, folder), os.DirFS(folder)); err != nil {
			t.Fatal(err)
		}
	}
	changed := 0
	for _, file := range programs(t, "tests/conformance", "corpus") {
		text := read(t, file)
		formatted, found, err := stage1.Format(file, text)
		if err != nil {
			t.Errorf("%s: %v", file, err)
		}
		if formatted == text {
			continue
		}
		changed++
		if len(found) > 0 {
			t.Errorf("%s changed in spite of %v", file, found)
		}
		if again, _, err := stage1.Format(file, formatted); err != nil || again != formatted {
			t.Errorf("%s changes when it is formatted again (%v)", file, err)
		}
		if !slices.Equal(commentsOf(text), commentsOf(formatted)) {
			t.Errorf("%s has other comments:\n%s", file, formatted)
		}
		path := filepath.Join(copied, file)
		before := placelessTree(t, path)
		if err := os.WriteFile(path, []byte(formatted), 0o644); err != nil {
			t.Fatal(err)
		}
		if placelessTree(t, path) != before {
			t.Errorf("%s has another tree:\n%s", file, formatted)
		}
	}
	if changed == 0 {
		t.Error("no file changed, so nothing was compared")
	}
}

func TestFormattingUndoesUntidiness(t *testing.T) {
	t.Parallel()
	indentation := regexp.MustCompile(`(?m)^ +[^ /]`)
	for _, file := range programs(t, "corpus") {
		tidy, _, err := stage1.Format(file, read(t, file))
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(tidy, `"""`) {
			continue
		}
		untidy := indentation.ReplaceAllStringFunc(tidy, func(start string) string {
			return strings.ReplaceAll(start, "  ", "\t")
		})
		untidy = "\ufeff\n" + strings.NewReplacer("\n\n", "\n\n \n", "\n", " \t\r\n").Replace(untidy)
		if got, found, err := stage1.Format(file, untidy); got != tidy {
			t.Errorf("%s (%v, %v):\n%s", file, found, err, got)
		}
	}
}

func commentsOf(text string) (comments []string) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r", "\n")
	for _, match := range commentText.FindAllStringSubmatch(text, -1) {
		comments = append(comments, match[1])
	}
	return comments
}

// placelessTree gives the codes of the diagnostics too, for a file that does not link.
func placelessTree(t *testing.T, path string) string {
	disk, err := source.NewDisk()
	if err != nil {
		t.Fatal(err)
	}
	tree, found, err := stage1.Tree(stage1.Input{Disk: disk, Entries: []string{path}})
	if err != nil {
		t.Fatal(err)
	}
	for _, one := range found {
		tree += one.Code
	}
	return treePlace.ReplaceAllString(tree, "")
}
