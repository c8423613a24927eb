package tests

import (
	"path/filepath"
	"strings"
	"testing"
)

// Each baseline is as a release wrote it. The program is checked under another path, so every case is a
// move as well, and holds only while fingerprints and outlines are made as they were then.
func TestReleasedBaselinesFollowARenaming(t *testing.T) {
	const original = "tests/testdata/released/promises.flang"
	renamed := strings.NewReplacer("«Add»", "«Sum»", "«First»", "«Top»", "«Promises»", "«Vows»").Replace(read(t, original))
	baselines, err := filepath.Glob("tests/testdata/released/promises-*.json")
	if len(baselines) < 2 {
		t.Fatal("the baselines are", baselines, err)
	}
	for _, baseline := range baselines {
		t.Run(filepath.Base(baseline), func(t *testing.T) {
			t.Parallel()
			flang(t, 0, "check", "--proof", "ledger", "--baseline", baseline, original)
			moved := write(t, "baseline.json", strings.ReplaceAll(read(t, baseline), original, "gone.flang"))
			for _, c := range []struct {
				old, with string
				code      int
				says      string
			}{
				{"", "", 0, ""},
				{"  a plus b", "  a plus b plus 1", 1, "«the sum» has become false"},
				{"  ensures «not negative» result is at least 0\n", "", 1, "«not negative»"},
				{"head xs", "(head xs) plus (head (tail xs))", 1, "«Top»: guarded head sites grew"},
				{"total function «Top»", "function «Top»", 1, "«Top» is no longer total"},
			} {
				program := saved(t, strings.Replace(renamed, c.old, c.with, 1))
				_, complaints := flang(t, c.code, "check", "--proof", "ledger", "--baseline", moved, program)
				if !strings.Contains(complaints, c.says) {
					t.Errorf("with %q for %q: got %q, want %q", c.with, c.old, complaints, c.says)
				}
			}
		})
	}
}
