package tests

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flang/internal/runner"
	"flang/internal/toolchain"
	"flang/internal/vm"
)

const hostileToManaged = "tests/testdata/managed/hostile.flang"

// managedUserOutput is what the users of the Java and C# APIs print.
const managedUserOutput = `a!!! true true true true true true 18446744073709551614 true
	FLANG_TYPE FLANG_TYPE FLANG_TYPE FLANG_TYPE FLANG_TYPE FLANG_OVERFLOW
	FLANG_RECURSION_LIMIT FLANG_RECURSION_LIMIT FLANG_RECURSION_LIMIT`

// twoLibraries emits the projects "one" and "two" beside a folder that has the user's files.
func twoLibraries(t *testing.T, target toolchain.Toolchain) (root string) {
	needs(t, target.Missing())
	root = t.TempDir()
	flang(t, 0, "emit", conformance+"values/back-end-stress.flang", "--target", target.Name,
		"--out", filepath.Join(root, "one"), "--package", "one")
	flang(t, 0, "emit", hostileToManaged, "--target", target.Name,
		"--out", filepath.Join(root, "two"), "--package", "two", "--no-cli")
	must(t, os.CopyFS(filepath.Join(root, "user"), os.DirFS("tests/testdata/managed")))
	return root
}

func expectManagedUser(t *testing.T, printed string) {
	if !slices.Equal(strings.Fields(printed), strings.Fields(managedUserOutput)) {
		t.Errorf("the user's program printed:\n%s", printed)
	}
}

// agreeOnManaged compares the answers of Java and C# with the VM's.
func agreeOnManaged(t *testing.T, file string, calls ...string) {
	var requests []runner.Request
	for _, call := range calls {
		request := decode[runner.Request](t, call)
		request.Limits = runner.DefaultLimits()
		requests = append(requests, request)
	}
	want := ask(t, "vm", vm.Target{}, file, requests)
	if !want[0].OK {
		t.Fatal(want[0].Message)
	}
	for _, target := range chosenTargets() {
		if target.Name == "java" || target.Name == "csharp" {
			t.Run(target.Name, func(t *testing.T) {
				needs(t, target.Missing())
				found := disagreements(requests, want, ask(t, target.Name, target, file, requests))
				for _, one := range found[:min(len(found), 5)] {
					t.Error(one)
				}
			})
		}
	}
}

// Each platform's own printing goes wrong at some numbers, most of them next to a power of two.
func TestManagedRuntimesAgreeOnEdges(t *testing.T) {
	t.Parallel()
	numbers := []float64{2e23, 1e23, 1e21, 1e-6, 1e-7, 0.3, 123456789012345680000, math.MaxFloat64}
	random := rand.New(rand.NewPCG(1, 2))
	for exponent := -1074; exponent < 1024; exponent++ {
		power := math.Ldexp(1, exponent)
		numbers = append(numbers, power, math.Nextafter(power, 0), -power*(1+random.Float64()))
	}
	calls := []string{`{"fn":"Churn","args":[{"n":"20000"},{"l":[]},{"n":"0"}]}`}
	for _, number := range numbers {
		calls = append(calls, fmt.Sprintf(`{"fn":"Spell","args":[{"n":"%g"}]}`, number))
	}
	for _, text := range []string{
		"5.", ".5", "-0", "+1e2", "1e", "1e400", "1e-400", "1d", "NaN", "Infinity", "0x1p3", "1,0", "--1", "1-", "",
		`\u00a0 7\ufeff`, `\u00857`, `1\u0000`, `\u0007\u007f\u00ad\"\\ я😀\udb40\udc01\ue000\u2028`,
	} {
		calls = append(calls, `{"fn":"Read","args":[{"s":"`+text+`"}]}`)
	}
	agreeOnManaged(t, hostileToManaged, calls...)
}

// A method and a string constant of Java each hold 64 KiB.
func TestManagedTargetsTakeLongCode(t *testing.T) {
	t.Parallel()
	var items, ladder []string
	for i := range 9000 {
		items = append(items, fmt.Sprint(i))
	}
	for i := range 90 {
		ladder = append(ladder, fmt.Sprintf("    case %d then [%s]\n", i, strings.Repeat("n times sum, ", 70)+"1"))
	}
	file := saveProgram(t, fmt.Sprintf(`function «Table» accepts n: number returns list number
  [n, %s]
function «Story» returns string
  "%s"
function «Ladder» accepts n: number, sum: number returns list number
  match n
%s    case any then «Ladder» of (n minus 1) and (sum plus 1)
`, strings.Join(items, ", "), strings.Repeat("я😀", 12000), strings.Join(ladder, "")))
	agreeOnManaged(t, file, `{"fn":"Table","args":[{"n":"7"}]}`, `{"fn":"Story","args":[]}`,
		`{"fn":"Ladder","args":[{"n":"20000"},{"n":"0"}]}`, `{"fn":"Ladder","args":[{"n":"3"},{"n":"2"}]}`)
}
