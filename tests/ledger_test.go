package tests

import (
	"encoding/csv"
	"fmt"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"flang/base/runner"
	"flang/base/source"
	"flang/stage1"
)

type ledger struct {
	Modules []struct {
		File      string
		Functions []row
		Totals    totals
	}
	Totals totals
}

type row struct {
	Name           string
	Total          bool
	Statement      bool
	Carrier        *string
	Bound, NoBound string
	Own, Reach     []string
	Counts         map[string]count
	Sites          []struct {
		Kind, Status, Reason    string
		Verdict, Counterexample string
		Line, Column            int
	}
}

type count struct{ Proved, Guarded int }

type totals struct {
	Functions, Total, Ordinary int
	Carriers                   map[string]int
	Counts                     map[string]count
	Sites, Proved, Guarded     int
	GuardFree, CheckFree       struct{ Own, Reach int }
}

func (r row) carrier() string {
	if r.Carrier == nil {
		return "-"
	}
	return *r.Carrier
}

func (c count) plus(d count) count { return count{c.Proved + d.Proved, c.Guarded + d.Guarded} }

func classOf(kind string) string {
	switch kind {
	case "descent":
		return kind
	case "requires", "ensures", "assert", "invariant", "always":
		return "contract"
	}
	return "partial"
}

func ledgerOf(t *testing.T, args ...string) ledger {
	t.Helper()
	printed, _ := flang(t, 0, append([]string{"check", "--proof", "ledger", "--json"}, args...)...)
	return decode[ledger](t, printed)
}

// audited are the programs whose ledgers and emitted code are held to account.
func audited(t *testing.T) []string {
	return programs(t, "self/compiler.flang", "std", "corpus", "bench/kernels",
		conformance+"ledger", conformance+"values", conformance+"modules", conformance+"extensions")
}

func TestLedgerIdentities(t *testing.T) {
	for _, entry := range audited(t) {
		t.Run(entry, func(t *testing.T) {
			t.Parallel()
			l := ledgerOf(t, "--imports", entry)
			var all []row
			for _, module := range l.Modules {
				code := withoutStatements(module.Functions)
				for _, r := range code {
					auditRow(t, r)
				}
				if strings.HasPrefix(module.File, "<std>") {
					auditLibraryStatements(t, module.Functions)
				}
				if want := sum(code); !reflect.DeepEqual(module.Totals, want) {
					t.Errorf("%s: the totals are %+v, but the rows add up to %+v", module.File, module.Totals, want)
				}
				all = append(all, code...)
			}
			if want := sum(all); !reflect.DeepEqual(l.Totals, want) {
				t.Errorf("the totals are %+v, but the rows add up to %+v", l.Totals, want)
			}
			auditGuards(t, entry, l)
		})
	}
}

// A statement has no code, so it has no guard and counts in no total of functions or sites.
func withoutStatements(rows []row) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.Statement })
}

func auditLibraryStatements(t *testing.T, rows []row) {
	for _, r := range rows {
		if r.Statement && r.Counts["ensures"].Guarded > 0 {
			t.Errorf("the library's «%s» is listed as unproved", r.Name)
		}
	}
}

func auditRow(t *testing.T, r row) {
	counts, own := map[string]count{}, map[string]bool{}
	for _, site := range r.Sites {
		if site.Status == "guarded" {
			counts[site.Kind] = counts[site.Kind].plus(count{Guarded: 1})
			own[classOf(site.Kind)] = true
		} else {
			counts[site.Kind] = counts[site.Kind].plus(count{Proved: 1})
		}
	}
	if !maps.Equal(counts, r.Counts) {
		t.Errorf("«%s»: the counts are %v, but the sites add up to %v", r.Name, r.Counts, counts)
	}
	if !slices.Equal(slices.Sorted(maps.Keys(own)), slices.Sorted(slices.Values(r.Own))) {
		t.Errorf("«%s»: own is %v, but the guarded classes are %v", r.Name, r.Own, own)
	}
	if slices.ContainsFunc(r.Own, func(class string) bool { return !slices.Contains(r.Reach, class) }) {
		t.Errorf("«%s»: reach %v does not include own %v", r.Name, r.Reach, r.Own)
	}
	if r.Total != (r.Carrier != nil) {
		t.Errorf("«%s»: total is %v, but the carrier is %s", r.Name, r.Total, r.carrier())
	}
}

func sum(rows []row) totals {
	s := totals{Functions: len(rows), Carriers: map[string]int{}, Counts: map[string]count{}}
	oneIf := map[bool]int{true: 1}
	isGuardFree := func(classes []string) bool {
		return !slices.Contains(classes, "descent") && !slices.Contains(classes, "partial")
	}
	for _, r := range rows {
		s.Sites += len(r.Sites)
		for kind, c := range r.Counts {
			s.Counts[kind] = s.Counts[kind].plus(c)
			s.Proved += c.Proved
			s.Guarded += c.Guarded
		}
		if !r.Total {
			s.Ordinary++
			continue
		}
		s.Total++
		s.Carriers[r.carrier()]++
		s.GuardFree.Own += oneIf[isGuardFree(r.Own)]
		s.GuardFree.Reach += oneIf[isGuardFree(r.Reach)]
		s.CheckFree.Own += oneIf[len(r.Own) == 0]
		s.CheckFree.Reach += oneIf[len(r.Reach) == 0]
	}
	return s
}

// auditGuards compares sets, because a generic function's guard is emitted once for each instance.
func auditGuards(t *testing.T, entry string, l ledger) {
	guarded := map[string]bool{}
	for _, module := range l.Modules {
		for _, r := range withoutStatements(module.Functions) {
			for _, site := range r.Sites {
				if site.Status == "guarded" {
					guarded[fmt.Sprintf("%s:%d:%d %s", path.Base(module.File), site.Line, site.Column, site.Kind)] = true
				}
			}
		}
	}
	for _, target := range chosenTargets() {
		if entry == "self/compiler.flang" && target.Name != "go" {
			continue
		}
		emitted := guardLabels(t, entry, target.Name)
		for _, label := range slices.Sorted(maps.Keys(guarded)) {
			if !emitted[label] {
				t.Errorf("%s is guarded in the ledger, but not in the %s code", label, target.Name)
			}
		}
		for _, label := range slices.Sorted(maps.Keys(emitted)) {
			if !guarded[label] {
				t.Errorf("%s is guarded in the %s code, but not in the ledger", label, target.Name)
			}
		}
	}
}

var guardLabel = regexp.MustCompile(`"([^:/"\n]+:\d+:\d+ [a-z-]+)"`)

// guardLabels gives the string literals of the emitted program that name a site.
func guardLabels(t *testing.T, entry, target string) map[string]bool {
	disk, err := source.NewDisk()
	must(t, err)
	options := stage1.EmitOptions{Target: target, API: true, KeepAll: true, Limits: runner.DefaultLimits()}
	files, found, err := stage1.Emit(stage1.Input{Disk: disk, Entries: []string{entry}}, options)
	if err != nil || len(files) == 0 {
		t.Fatal(found, err)
	}
	labels := map[string]bool{}
	for _, file := range files {
		for _, match := range guardLabel.FindAllStringSubmatch(file.Text, -1) {
			labels[match[1]] = true
		}
	}
	return labels
}

func TestRowsDoNotDependOnTheImporter(t *testing.T) {
	t.Parallel()
	alone := map[string][]row{}
	for _, module := range ledgerOf(t, "std").Modules {
		alone[module.File] = module.Functions
	}
	compared := 0
	for _, module := range ledgerOf(t, "--imports", "self/compiler.flang").Modules {
		if rows, ok := alone[module.File]; ok {
			compared++
			if !reflect.DeepEqual(rows, module.Functions) {
				t.Errorf("%s has other rows when the compiler imports it", module.File)
			}
		}
	}
	if compared == 0 {
		t.Error("the compiler's ledger has no module of the library")
	}
}

func TestCSVHasTheRowsOfTheJSON(t *testing.T) {
	t.Parallel()
	printed, _ := flang(t, 0, "check", "--proof", "ledger", "--csv", conformance+"ledger")
	records, err := csv.NewReader(strings.NewReader(printed)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	header, records := records[0], records[1:]
	l := ledgerOf(t, conformance+"ledger")
	if len(records) != l.Totals.Functions {
		t.Fatalf("%d records for %d functions", len(records), l.Totals.Functions)
	}
	for _, module := range l.Modules {
		for _, r := range module.Functions {
			want := map[string]string{"file": module.File, "function": r.Name, "reach": strings.Join(r.Reach, "+")}
			for kind, c := range r.Counts {
				want[kind+"_proved"], want[kind+"_guarded"] = strconv.Itoa(c.Proved), strconv.Itoa(c.Guarded)
			}
			for column, cell := range want {
				if at := slices.Index(header, column); at < 0 || records[0][at] != cell {
					t.Errorf("«%s»: want %s = %s in %v", r.Name, column, cell, records[0])
				}
			}
			records = records[1:]
		}
	}
}
