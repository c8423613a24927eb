package tests

import (
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"flang/base/diagnostic"
	"flang/internal/toolchain"
)

const conformance = "tests/conformance/"

var (
	errorMarker  = regexp.MustCompile(`// ERROR (FLANG_\w+)(?: "(.*)")?`)
	callMarker   = regexp.MustCompile(`// CALL «(.+?)» (\{.*\}) => (.+)`)
	ledgerMarker = regexp.MustCompile(`// LEDGER «(.+?)» (\S+)(.*)`)
)

func TestConformance(t *testing.T) {
	for _, path := range programs(t, conformance) {
		name := strings.TrimPrefix(path, conformance)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runCase(t, path, read(t, path))
		})
	}
}

func runCase(t *testing.T, path, text string) {
	if errorMarker.MatchString(text) {
		expectErrors(t, path, text)
		return
	}
	for _, flag := range []string{"--target=vm", "--audit-guards"} {
		t.Run(flag, func(t *testing.T) { execute(t, flag, path, text) })
	}
	onSomeRivals(t, 1, func(t *testing.T, target toolchain.Toolchain) { execute(t, "--target="+target.Name, path, text) })
	if marks := ledgerMarker.FindAllStringSubmatch(text, -1); marks != nil {
		rows := map[string]row{}
		for _, row := range ledgerOf(t, path).Modules[0].Functions {
			rows[row.Name] = row
		}
		for _, mark := range marks {
			row, ok := rows[mark[1]]
			if !ok {
				t.Fatalf("«%s» has no ledger row", mark[1])
			}
			expectRow(t, row, mark[2], strings.Fields(mark[3]))
		}
	}
}

func execute(t *testing.T, flag, path, text string) {
	if strings.Contains(text, "// TEST FAILS") {
		flang(t, 4, "check", "--fast", path)
		flang(t, 1, "test", flag, path)
	} else {
		flang(t, 0, "test", flag, path)
	}
	for _, mark := range callMarker.FindAllStringSubmatch(text, -1) {
		expectCall(t, flag, path, mark[1], mark[2], strings.TrimSpace(mark[3]))
	}
}

// expectErrors pairs each marker with one error on its line. The marker's text, if it has one, is
// part of that error's message or hint.
func expectErrors(t *testing.T, path, text string) {
	printed, _ := flang(t, 1, "check", "--json", path)
	found := decode[struct{ Diagnostics []diagnostic.Diagnostic }](t, printed).Diagnostics
	found = slices.DeleteFunc(found, func(d diagnostic.Diagnostic) bool { return d.Severity != diagnostic.Error })
	for i, line := range strings.Split(text, "\n") {
		mark := errorMarker.FindStringSubmatch(line)
		if mark == nil {
			continue
		}
		at := slices.IndexFunc(found, func(d diagnostic.Diagnostic) bool {
			// A fault of an imported file is marked at the import.
			isHere := d.Span.Line == i+1 || filepath.Base(d.File) != filepath.Base(path)
			return isHere && d.Code == mark[1] && strings.Contains(d.Message+"\n"+d.Hint, mark[2])
		})
		if at < 0 {
			t.Errorf("line %d: no error fits %s", i+1, mark[0])
			continue
		}
		found = slices.Delete(found, at, at+1)
	}
	for _, d := range found {
		t.Errorf("%s:%d: unmarked %s: %s (hint: %s)", d.File, d.Span.Line, d.Code, d.Message, d.Hint)
	}
}

func expectCall(t *testing.T, flag, path, function, arguments, want string) {
	args := []string{"run", flag, path, "--function", function, "--args", arguments}
	if strings.HasPrefix(want, "FLANG_") {
		if _, said := flang(t, 1, args...); !strings.Contains(said, want+": ") {
			t.Errorf("«%s» %s: want %s, got %s", function, arguments, want, said)
		}
		return
	}
	got, _ := flang(t, 0, args...)
	// Decoded values do not tell -0 from 0.
	if !reflect.DeepEqual(decode[any](t, got), decode[any](t, want)) || strings.Count(got, "-0") != strings.Count(want, "-0") {
		t.Errorf("«%s» %s: want %s, got %s", function, arguments, want, got)
	}
}

func expectRow(t *testing.T, r row, carrier string, cells []string) {
	if got := r.carrier(); carrier != "*" && carrier != got {
		t.Errorf("«%s»: want the carrier %s, got %s", r.Name, carrier, got)
	}
	for _, cell := range cells {
		group, want, _ := strings.Cut(cell, "=")
		var got count
		for kind, c := range r.Counts {
			if kind == group || classOf(kind) == group {
				got = got.plus(c)
			}
		}
		proved, guarded, _ := strings.Cut(want, "/")
		if !fits(proved, got.Proved) || !fits(guarded, got.Guarded) {
			t.Errorf("«%s»: want %s, got %d/%d", r.Name, cell, got.Proved, got.Guarded)
		}
	}
}

func fits(want string, got int) bool { return want == "*" || want == strconv.Itoa(got) }
