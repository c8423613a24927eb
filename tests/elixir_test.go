package tests

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"flang/internal/toolchain"
	"flang/internal/vm"
)

const elixirData = "tests/testdata/elixir/"

func needsElixir(t *testing.T, tools ...string) {
	t.Helper()
	if !slices.ContainsFunc(chosenTargets(), func(target toolchain.Toolchain) bool { return target.Name == "elixir" }) {
		t.Skip("elixir is not among the -targets")
	}
	needs(t, toolchain.Elixir.Missing())
	for _, name := range tools {
		_, err := exec.LookPath(name)
		needs(t, err)
	}
	t.Parallel()
}

// Two libraries, each with its own runtime, join one Mix project.
func TestElixirAPI(t *testing.T) {
	needsElixir(t, "mix")
	root := t.TempDir()
	flang(t, 0, "emit", elixirData+"library.flang", "--target", "elixir", "--out", filepath.Join(root, "library"), "--no-cli")
	flang(t, 0, "emit", elixirData+"working.flang", "--target", "elixir", "--out", filepath.Join(root, "working"))
	must(t, os.CopyFS(filepath.Join(root, "user"), os.DirFS(elixirData+"user")))
	if output := tool(t, filepath.Join(root, "user"), "mix", "test"); strings.Contains(output, "warning") {
		t.Error(output)
	}
}

// The BEAM bounds the arguments of a function, the values that it may hold at once, and those of a closure.
func TestElixirTakesWideFunctions(t *testing.T) {
	needsElixir(t)
	each := func(count int, pattern, separator string) string {
		parts := make([]string, count)
		for i := range parts {
			parts[i] = strings.ReplaceAll(pattern, "#", fmt.Sprint(i))
		}
		return strings.Join(parts, separator)
	}
	file := saveProgram(t, `function «Wide» accepts `+each(300, "p#: number", ", ")+` returns number
  if p0 is less than 1 then p299 else «Call» of (p0 minus 1)
function «Call» accepts x: number returns number
`+each(1030, "  let v# equals x plus #\n", "")+`  («Wide» of `+each(300, "v#", " and ")+`) plus (
    fold [x] starting with (length [`+each(1030, "v#", ", ")+`]) as sum and one → sum plus (
      length `+"`"+each(1030, "{v#}", "")+"`"+`))
`)
	program := newStage(t, "elixir", toolchain.Elixir, file).program
	got, err := toolchain.Elixir.Exchange(program, [][]byte{[]byte(`{"fn":"Call","args":[{"n":"1"}]}`)})
	must(t, err)
	if want := `{"ok":true,"value":{"n":"8382"}}`; string(got[0]) != want {
		t.Errorf("got %s, want %s", got[0], want)
	}
}

// execution is what a run comes to, and how, apart from its times.
type execution struct{ result, journal string }

func executions(t *testing.T, s stage, requests []runKeys) (all []execution) {
	t.Helper()
	for _, line := range s.lines(t, requests...) {
		reply := decode[map[string]json.RawMessage](t, line)
		result := fmt.Sprintf("%s %s %s %s %s", reply["исход"], reply["состояния"], reply["живые"], reply["отказы"], reply["решения"])
		all = append(all, execution{result, turnTime.ReplaceAllString(string(reply["журнал"]), "")})
	}
	return all
}

var turnTime = regexp.MustCompile(`"время":"\d+",`)

// seededSet is what the first half of the seeds give. It is saturated if the others add nothing.
func seededSet(all []execution, part func(execution) string) (set map[string]bool, saturated bool) {
	set = map[string]bool{}
	for _, one := range all[:len(all)/2] {
		set[part(one)] = true
	}
	return set, !slices.ContainsFunc(all, func(one execution) bool { return !set[part(one)] })
}

func resultOf(one execution) string  { return one.result }
func journalOf(one execution) string { return one.journal }

// Only a saturated set says what cannot happen. The other programs of the corpus depend on time,
// which the two modes count differently, or need a host.
func TestBEAMExecutionsAreAmongTheSeededOnes(t *testing.T) {
	needsElixir(t)
	files := []string{elixirData + "working.flang", failedProgram}
	for _, name := range []string{"race", "back-pressure", "carts", "collatz", "tiles", "transfers"} {
		files = append(files, "corpus/processes/"+name+".flang")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			const times = 25
			limits := []string{"turns", "200", "processes", "20"}
			titles := runTitles(t, file)
			var requests []runKeys
			for _, title := range titles {
				requests = append(requests, overSeeds(times, title, append(limits, "workers", "4")...)...)
			}
			real := executions(t, newStage(t, "elixir", toolchain.Elixir, file), requests)
			seeded := newStage(t, "vm", vm.Target{}, file)
			compared := 0
			for i, title := range titles {
				possible := executions(t, seeded, overSeeds(1000, title, limits...))
				for _, part := range []func(execution) string{resultOf, journalOf} {
					set, saturated := seededSet(possible, part)
					if !saturated {
						continue
					}
					compared++
					for _, one := range real[i*times:][:times] {
						if !set[part(one)] {
							t.Fatalf("«%s»: no seed gives %s", title, part(one))
						}
					}
				}
			}
			if compared == 0 {
				t.Error("no run's set is saturated")
			}
			t.Logf("%d of %d sets are saturated", compared, 2*len(titles))
		})
	}
}

func TestSeededSetsExposeSmallFaults(t *testing.T) {
	t.Parallel()
	const file, title = "corpus/processes/carts.flang", "a second purchase starts from an empty cart"
	results := func(file string) map[string]bool {
		set, saturated := seededSet(executions(t, newStage(t, "vm", vm.Target{}, file), overSeeds(1000, title)), resultOf)
		if !saturated {
			t.Fatalf("the results of %s are not saturated", file)
		}
		return set
	}
	set := results(file)
	for result := range set {
		if changed := strings.Replace(result, `{"n":"0"}`, `{"n":"1"}`, 1); set[changed] {
			t.Errorf("a changed number goes unnoticed in %s", changed)
		}
	}
	other := results(saveProgram(t, strings.Replace(read(t, file), "price = 300", "price = 301", 1)))
	if slices.ContainsFunc(slices.Collect(maps.Keys(other)), func(result string) bool { return set[result] }) {
		t.Error("runs with different inputs share a result")
	}
}
