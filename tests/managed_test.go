package tests

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"flang/base/runner"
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
	calls := []string{
		`{"fn":"Churn","args":[{"n":"20000"},{"l":[]},{"n":"0"}]}`,
		`{"fn":"Bounds","args":[{"n":"1"},{"n":"2"},{"n":"3"}]}`,
		`{"fn":"Unread","args":[{"n":"1"},{"l":[{"n":"5"}]}]}`,
		`{"fn":"Unread","args":[{"n":"2"},{"l":[{"n":"5"}]}]}`,
	}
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

// numbered joins the copies of a pattern for 1 to n, with the number in place of each #.
func numbered(n int, pattern, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(pattern, "#", strconv.Itoa(i+1))
	}
	return strings.Join(parts, separator)
}

// wideCode has records and functions with more numbers than a signature of Java holds, a function
// with just as many, and a sum whose conversions take several methods.
func wideCode() string {
	return fmt.Sprintf(`record «Row»
%s
  note: string
type «Kind»
%s
total function «Bump» accepts row: «Row» returns «Row»
  {row | f130 = row.f1 plus 1}
function «Spin» accepts turns: nat, %s returns number
  if turns is at most 0 then p1 minus p130 else «Spin» of (turns minus 1) and %s and p1
total function «Full» accepts %s, last: boolean returns number
  if last then p126 else p1
total function «Same» accepts kind: «Kind» returns «Kind»
  kind
total function «Made» accepts x: number returns «Row»
  «Bump» of (record «Row» {%s, note = "n"})
`, numbered(130, "  f#: number", "\n"), numbered(200, "  variant «V#» contains held: number", "\n"),
		numbered(130, "p#: number", ", "), strings.TrimPrefix(numbered(130, "p#", " and "), "p1 and "),
		numbered(126, "p#: number", ", "), numbered(130, "f# = x plus #", ", "))
}

// longCode passes Java's limits of 64 KiB for a method and for a string, and of 65,535 constants for a
// class, where a double counts twice. Every branch of «Walk» leads to the loop's next turn.
func longCode() string {
	rung := "    case # then [" + strings.Repeat("n times sum, ", 70) + "1]"
	turn := "    case # then «Walk» of (n minus 1) and ((sum times # plus n times #.5 plus (n modulo #) times sum) modulo 1009)"
	return fmt.Sprintf(`function «Table» accepts n: number returns list number
  [n, %s]
function «Story» returns string
  "%s"
function «Ladder» accepts n: number, sum: number returns list number
  match n
%s
    case any then «Ladder» of (n minus 1) and (sum plus 1)
function «Walk» accepts n: number, sum: number returns number
  match n modulo 1000
    case 0 where n equals 0 then sum
%s
    case any then «Walk» of (n minus 1) and sum
`, numbered(4200, "#.1, #.2, #.3, #.4, #.5, #.6, #.7, #.8", ",\n    "), strings.Repeat("я😀", 12000),
		numbered(90, rung, "\n"), numbered(999, turn, "\n"))
}

func TestManagedTargetsTakeLargeCode(t *testing.T) {
	t.Parallel()
	agreeOnManaged(t, saveProgram(t, longCode()+wideCode()),
		`{"fn":"Table","args":[{"n":"7"}]}`, `{"fn":"Story","args":[]}`,
		`{"fn":"Ladder","args":[{"n":"20000"},{"n":"0"}]}`, `{"fn":"Ladder","args":[{"n":"3"},{"n":"2"}]}`,
		`{"fn":"Walk","args":[{"n":"20000"},{"n":"1"}]}`, `{"fn":"Made","args":[{"n":"7"}]}`,
		`{"fn":"Spin","args":[{"n":"3"},`+numbered(130, `{"n":"#"}`, ",")+`]}`)
}
