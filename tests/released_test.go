//go:build unix

package tests

import (
	"path/filepath"
	"testing"
)

// The folder has a file of each version of each stored format, as the release that brought it in wrote
// it. None is ever written again.
const (
	released        = "tests/testdata/released/"
	releasedProgram = released + "shop.flang"
)

func releasedFiles(t *testing.T, pattern string) []string {
	t.Helper()
	found, err := filepath.Glob(released + pattern)
	if len(found) == 0 {
		t.Fatal("no file is like", pattern, err)
	}
	return found
}

func TestReleasedJournalsReplay(t *testing.T) {
	t.Parallel()
	for _, journal := range releasedFiles(t, "*.jsonl") {
		printed, _ := flang(t, 0, "replay", releasedProgram, journal)
		expectAll(t, printed, "10 turns", "none differs")
	}
}

// The program has a guard, so a baseline that was read as empty would fail.
func TestReleasedBaselinesHold(t *testing.T) {
	t.Parallel()
	for _, baseline := range releasedFiles(t, "baseline-*.json") {
		flang(t, 0, "check", "--proof", "ledger", "--baseline", baseline, releasedProgram)
	}
}

// Each dump was taken after the first turn, with mail and a timer pending.
func TestReleasedStoresCarryOn(t *testing.T) {
	t.Parallel()
	for _, dump := range releasedFiles(t, "store-*.sql") {
		d := startDatabase(t)
		_, err := d.pool.Exec(t.Context(), read(t, dump))
		must(t, err)
		report, _ := serve(t, 0, "", releasedProgram, "--store", d.url)
		expectAll(t, report, `"Owner":["open"]`, `"Clock":["time"]`, `чек \"1\"`)
		expectAll(t, d.ask(`SELECT state FROM flang.processes WHERE name = 'till'`), "чек")
		if dropped := d.ask(`SELECT count(*) FROM flang.dropped`); dropped != "0" {
			t.Errorf("%s: %s messages are set aside", dump, dropped)
		}
	}
}
