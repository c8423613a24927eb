package tests

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Each problem in tests/proofs has a function «Claim». Those under false/ must keep a guard in it, and the others
// must have none. A true problem that is listed here keeps its guard, for the reason that its file gives.
var openProblems = []string{"termination/rose-worklist.flang"}

func TestProofProblems(t *testing.T) {
	const folder = "tests/proofs/"
	for _, file := range programs(t, folder) {
		name := strings.TrimPrefix(filepath.ToSlash(file), folder)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rows := ledgerOf(t, file).Modules[0].Functions
			claim := slices.IndexFunc(rows, func(r row) bool { return r.Name == "Claim" })
			if claim < 0 || len(rows[claim].Sites) == 0 {
				t.Fatal("nothing is claimed")
			}
			staysGuarded := strings.HasPrefix(name, "false/") || slices.Contains(openProblems, name)
			if own := rows[claim].Own; (len(own) > 0) != staysGuarded {
				t.Errorf("«Claim» has guards of the classes %q; want some: %t", own, staysGuarded)
			}
		})
	}
}

func TestBillingHasNoGuard(t *testing.T) {
	billing := ledgerOf(t, "corpus/billing")
	if billing.Totals.Sites == 0 {
		t.Fatal("the ledger has no sites")
	}
	for _, module := range billing.Modules {
		for _, r := range module.Functions {
			for _, site := range r.Sites {
				if site.Status != "proved" {
					t.Errorf("%s:%d: the %s of «%s» is not proved", module.File, site.Line, site.Kind, r.Name)
				}
			}
		}
	}
}
