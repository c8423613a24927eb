package tests

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"flang/internal/toolchain"
)

func needsForC(t *testing.T, tools ...string) {
	needs(t, toolchain.C.Missing())
	for _, name := range tools {
		_, missing := exec.LookPath(name)
		needs(t, missing)
	}
}

// cUser builds a library with its Makefile, and a program that uses it.
func cUser(t *testing.T, settings ...string) string {
	folder := t.TempDir()
	flang(t, 0, "emit", "tests/testdata/c-user/shop.flang", "--target", "c", "--out", folder)
	tool(t, folder, "make", settings...)
	user := filepath.Join(folder, "user")
	tool(t, ".", "cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-I", folder, "-o", user,
		"tests/testdata/c-user/user.c", filepath.Join(folder, "libshop.a"), "-lm", "-pthread")
	return user
}

var cCompilers = []string{"gcc", "clang"}

func onCCompilers(t *testing.T, test func(t *testing.T, setting string)) {
	for _, compiler := range cCompilers {
		t.Run(compiler, func(t *testing.T) {
			needsForC(t, "make", compiler)
			test(t, "CC="+compiler)
		})
	}
}

func TestCFreesMemoryAsItGoes(t *testing.T) {
	t.Parallel()
	onCCompilers(t, freesMemoryAsItGoes)
}

func freesMemoryAsItGoes(t *testing.T, compiler string) {
	user := cUser(t, compiler)
	// A chain of a million links is freed on a small stack, and the loops fit in 4 MiB of data.
	tool(t, ".", "sh", "-c", `ulimit -s 1024 && "$0" api 1000000`, user)
	tool(t, ".", "sh", "-c", `ulimit -d 4096 && "$0" loops 1000000`, user)
	t.Run("a NUL does not end a name", func(t *testing.T) {
		runner := exec.Command(filepath.Join(filepath.Dir(user), "runner"))
		runner.Stdin = strings.NewReader(`{"fn":"\u0001\u0000Swap","args":[{"r":[["я\u0000a",{"n":"1"}],["я\u0000b",{"n":"2"}]]}]}
{"fn":"\u0001\u0000Swap","args":[{"r":[["я\u0000a",{"n":"1"}]]}]}`)
		const want = `{"ok":true,"value":{"r":[["я\u0000a",{"n":"2"}],["я\u0000b",{"n":"1"}]]}}
{"ok":false,"code":"FLANG_TYPE","message":"the field я\u0000b of «Twins» is missing"}
`
		if replies, err := runner.CombinedOutput(); err != nil || string(replies) != want {
			t.Fatalf("%v\n%s", err, replies)
		}
	})
}

// nestedCode nests in each way further than the 256 brackets that clang allows.
func nestedCode() string {
	around := func(before, after string) string {
		return strings.Repeat(before, 300) + "x" + strings.Repeat(after, 300)
	}
	const ladder = "if s# is variant «Low» then 1 else if s# is variant «Even» then 2 else if s# is variant «High» then #"
	text := "type «Sign»\n  variant «Low»\n  variant «Even»\n  variant «High»\n  variant «Other»\n"
	for name, body := range map[string]string{
		"Sum":      "x" + strings.Repeat(" plus x", 2000),
		"Right":    around("x minus (", ")"),
		"Items":    around("item (", ") in xs"),
		"Then":     around("if x is less than y then (", ") else y"),
		"Else":     "1 plus (" + numbered(400, "if x equals # then y else ", "") + "x)",
		"All":      "if " + numbered(600, "x is not equal to #", " and also ") + " then 1 else 0",
		"Any":      "if " + strings.Repeat("x equals y or (", 300) + "x equals 1" + strings.Repeat(")", 300) + " then 1 else 0",
		"Folds":    around("(fold xs starting with y as y and x → ", ")"),
		"Switches": numbered(200, "let s# equals item # in signs\n  ", "") + numbered(200, ladder, "\n  else ") + "\n  else x",
	} {
		text += "total function «" + name + "» accepts x: number, y: number, xs: list number, signs: list «Sign» returns number\n  " + body + "\n"
	}
	return text
}

// The runtime is the same in each project, so only the program's own file is compiled.
func TestCBuildsWithEachCompiler(t *testing.T) {
	t.Parallel()
	for _, file := range append(programs(t, conformance+"values", "corpus/processes/till.flang"), saveProgram(t, nestedCode())) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			folder := t.TempDir()
			flang(t, 0, "emit", file, "--target", "c", "--out", folder, "--package", "own")
			onCCompilers(t, func(t *testing.T, compiler string) {
				tool(t, folder, "make", "-B", compiler, "CFLAGS=-fsyntax-only", "own.o")
			})
		})
	}
}

// With no limits to end it, such a function calls itself on every path.
func TestCBuildsEndlessRecursion(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	file := saveProgram(t, "function «Climb» accepts n: number returns number\n  1 plus («Climb» of n)\n")
	flang(t, 0, "emit", file, "--target", "c", "--out", folder, "--package", "own", "--unmetered")
	onCCompilers(t, func(t *testing.T, compiler string) { tool(t, folder, "make", "-B", compiler, "own.o") })
}

var valgrind = []string{"-q", "--error-exitcode=9", "--leak-check=full", "--show-leak-kinds=all", "--errors-for-leak-kinds=all"}

var withMalloc = []string{"CFLAGS=-O0", "CPPFLAGS=-DFLANG_MALLOC"}

func TestCAPIIsCleanUnderValgrind(t *testing.T) {
	t.Parallel()
	needsForC(t, "make", "valgrind")
	tool(t, ".", "valgrind", append(valgrind, cUser(t, withMalloc...), "api", "1000")...)
}

// The handler of the run fails, and the scheduler catches that.
func TestCRunnerIsCleanUnderValgrind(t *testing.T) {
	t.Parallel()
	needsForC(t, "make", "valgrind")
	folder := t.TempDir()
	flang(t, 0, "emit", conformance+"processes/budget.flang", "--target", "c", "--out", folder)
	tool(t, folder, "make", withMalloc...)
	runner := exec.Command("valgrind", append(valgrind, filepath.Join(folder, "runner"))...)
	runner.Stdin = strings.NewReader(`{"run":"бесконечный заказ обрывается","seed":"1"}
{"fn":"none","args":[{"r":[["a",{"s":"b"}],["a",{"l":[1]}]]}]}
{"fn":["unfinished",{"a":"
`)
	replies, err := runner.CombinedOutput()
	if err != nil || !strings.HasPrefix(string(replies), `{"ok":true`) || strings.Count(string(replies), `{"ok":false`) != 2 {
		t.Fatalf("%v\n%s", err, replies)
	}
}
