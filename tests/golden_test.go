package tests

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"flang/stage1"
)

// A golden is an archive of sources, the first of which is the entry. Each section that is named by
// flags, such as "--dump fuse", holds what `flang emit --no-cli` prints with them.
func TestGoldens(t *testing.T) {
	unseen, err := stage1.Stages()
	must(t, err)
	for _, pattern := range []string{"self/*/testdata/*.txtar", "proof/testdata/*.txtar", "emit/*/testdata/*.txtar"} {
		paths, err := filepath.Glob(pattern)
		must(t, err)
		for _, path := range paths {
			golden, err := txtar.ParseFile(path)
			must(t, err)
			for _, section := range golden.Files {
				unseen = slices.DeleteFunc(unseen, func(stage string) bool { return section.Name == "--dump "+stage })
			}
			t.Run(path, func(t *testing.T) {
				t.Parallel()
				compareGolden(t, path, golden)
			})
		}
	}
	if len(unseen) > 0 {
		t.Errorf("no golden shows the stages %v", unseen)
	}
}

func compareGolden(t *testing.T, path string, golden *txtar.Archive) {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	entry, outputs := filepath.Join(folder, golden.Files[0].Name), 0
	for i, section := range golden.Files {
		if !strings.HasPrefix(section.Name, "--") {
			must(t, os.WriteFile(filepath.Join(folder, section.Name), section.Data, 0o600))
			continue
		}
		outputs++
		got, _ := flang(t, 0, append([]string{"emit", entry, "--no-cli"}, strings.Fields(section.Name)...)...)
		got = strings.ReplaceAll(got, folder+string(filepath.Separator), "")
		if *update {
			golden.Files[i].Data = []byte(got)
		} else if got != string(section.Data) {
			t.Errorf("%s: got\n%s\nwant\n%s\n(-update rewrites it)", section.Name, got, section.Data)
		}
	}
	if outputs == 0 {
		t.Error("no section is named by flags")
	}
	if *update {
		must(t, os.WriteFile(path, txtar.Format(golden), 0o666))
	}
}
