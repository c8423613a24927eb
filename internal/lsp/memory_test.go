package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flang/internal/vm"
)

// answers opens a text, and gives its diagnostics and the server's answers about it.
func (c client) answers(path, text string) []string {
	c.open(path, text)
	all := []string{fmt.Sprint(c.next().Params)}
	for _, method := range []string{"hover", "definition", "references", "completion", "codeLens", "documentSymbol"} {
		c.send(`{"id":2,"method":"textDocument/%s","params":{"textDocument":{"uri":%q},`+
			`"position":{"line":3,"character":12},"context":{}}}`, method, fileURI(path))
		m := c.next()
		all = append(all, fmt.Sprint(method, m.Result, m.Error))
	}
	return all
}

func TestAServerThatHasSeenEditsAnswersAsANewOne(t *testing.T) {
	folder := t.TempDir()
	const (
		library = "module «Lib»\ntotal function «Index» accepts n: nat returns number\n%s\n"
		main    = "module «Main»\n  uses «Lib»\ntotal function «Pick» accepts n: nat returns number\n" +
			"  item («Index» of n) in %s\n"
	)
	warm := connect(t, "", vm.Target{})
	for _, step := range []struct{ body, items, want string }{
		{"  n modulo 2 plus 1", "[1, 2]", "no guards"},
		{"  n modulo 2 plus 1", "[1]", "1 guard"},
		{"  n modulo 1 plus 1", "[1]", "no guards"},
		{"  n modulo 3 plus 1", "[1]", "1 guard"},
		{"  \"text\"", "[1]", "FLANG_TYPE"},
		{"  n modulo 3 plus 1", "[1, 2, «Indx»]", "did you mean «Index»"},
		{"  n modulo 3 plus 1", "[1, 2, 3]", "no guards"},
	} {
		// The import changes on disk, at times to a text of the same length.
		if err := os.WriteFile(filepath.Join(folder, "lib.flang"), fmt.Appendf(nil, library, step.body), 0o666); err != nil {
			t.Fatal(err)
		}
		path, text := filepath.Join(folder, "main.flang"), fmt.Sprintf(main, step.items)
		got := warm.answers(path, text)
		if cold := connect(t, "", vm.Target{}).answers(path, text); !slices.Equal(got, cold) {
			t.Errorf("after %q the answers are\n%q\nand a new server's\n%q", step, got, cold)
		}
		if !strings.Contains(strings.Join(got, ""), step.want) {
			t.Errorf("after %q the answers are\n%q", step, got)
		}
	}
}
