//go:build unix

package output_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"flang/runtime/go/output"
)

const (
	simulated = `{"format":"flang-journal","version":1,"mode":"sim"}` + "\n"
	served    = `{"format":"flang-journal","version":1,"mode":"work"}` + "\n"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q, want %q (%v)", path, got, want, err)
	}
}

func TestNoNameLeadsToAForeignFile(t *testing.T) {
	t.Chdir(t.TempDir())
	self, err := os.Executable()
	must(t, err)
	if output.Binary.Check(self) == nil {
		t.Error("any Go binary passes for one that flang built")
	}
	must(t, os.WriteFile("mine", nil, 0o666))
	must(t, os.Symlink("mine", "soft"))
	must(t, os.Link("mine", "hard"))
	for _, text := range []string{
		"module «Mine»\n", "<!doctype html>\n<title>Proof ledger</title>", `<svg xmlns="http://www.w3.org/2000/svg"/>`, "// " + served,
	} {
		must(t, os.WriteFile("mine", []byte(text), 0o666))
		for _, kind := range []output.Kind{output.SimJournal, output.WorkJournal, output.Diagram, output.LedgerPage, output.Binary} {
			for _, name := range []string{"mine", "soft", "hard"} {
				if _, _, err := kind.Begin(name); err == nil || kind.Write(name, []byte("new")) == nil {
					t.Errorf("%q is written over as %s", text, name)
				}
			}
		}
		expect(t, "mine", text)
	}
}

func TestAReplacementFollowsSymbolicLinksAndSparesHardOnes(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("journal", "soft"))
	must(t, output.SimJournal.Write("soft", []byte(simulated+"old")))
	must(t, os.Link("journal", "backup"))
	must(t, output.SimJournal.Write("soft", []byte(simulated+"new")))
	expect(t, "journal", simulated+"new")
	expect(t, "backup", simulated+"old")
	must(t, os.Chmod("journal", 0o444))
	if output.SimJournal.Check("journal") == nil {
		t.Error("a read-only file may be replaced")
	}
}

func TestEveryJournalOfANodeIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	must(t, os.WriteFile(path+".1", []byte("mine"), 0o666))
	for _, start := range []string{"first", "second", "third"} {
		file, _, err := output.WorkJournal.Begin(path)
		must(t, err)
		_, err = io.WriteString(file, served+start)
		must(t, err)
		must(t, file.Close())
	}
	if output.SimJournal.Write(path, []byte(simulated)) == nil {
		t.Error("a simulation replaces a node's journal")
	}
	for ending, want := range map[string]string{".1": "mine", ".2": served + "first", ".3": served + "second", "": served + "third"} {
		expect(t, path+ending, want)
	}
}

func TestNodesThatStartTogetherGetAJournalEach(t *testing.T) {
	const nodes = 8
	for range 30 {
		folder := t.TempDir()
		var started sync.WaitGroup
		for node := range nodes {
			started.Go(func() {
				file, _, err := output.WorkJournal.Begin(filepath.Join(folder, "journal"))
				if err != nil {
					t.Error(err)
					return
				}
				defer file.Close()
				fmt.Fprint(file, served, node)
			})
		}
		started.Wait()
		names, _ := filepath.Glob(filepath.Join(folder, "*"))
		kept := 0
		for _, name := range names {
			if content, _ := os.ReadFile(name); len(content) == len(served)+1 {
				kept++
			}
		}
		if kept != nodes {
			t.Fatalf("%d of %d nodes have a file of their own", kept, nodes)
		}
	}
}
