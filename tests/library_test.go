package tests

import "testing"

// A statement of the library is proved only when a program needs it, so nothing else would notice a broken one.
// Any other site must not need the solver, or every importer would wait for it.
func TestLibraryClaimsAreProved(t *testing.T) {
	t.Parallel()
	claims := 0
	for _, module := range ledgerOf(t, "std").Modules {
		for _, function := range module.Functions {
			for _, site := range function.Sites {
				isStatement := function.NoBound == "statement"
				if isStatement {
					claims++
				}
				if (isStatement || classOf(site.Kind) == "contract") && site.Status != "proved" {
					t.Errorf("%s:%d: «%s» is %s", module.File, site.Line, function.Name, site.Status)
				}
				if !isStatement && site.Reason == "solver" {
					t.Errorf("%s:%d: «%s» needs the solver", module.File, site.Line, function.Name)
				}
			}
		}
	}
	if claims == 0 {
		t.Error("the library's ledger has no statement")
	}
}
