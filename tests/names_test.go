package tests

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/mod/module"

	"flang/internal/toolchain"
)

func namedProgram(t *testing.T, title string) string {
	return saveProgram(t, "module «"+title+"»\ntotal function «One» returns number\n  1\n")
}

// expectPortableFiles holds the files in a folder to what Windows and macOS allow.
func expectPortableFiles(t *testing.T, root string) {
	t.Helper()
	seen := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		if other, isTaken := seen[strings.ToLower(path)]; isTaken {
			t.Errorf("%s and %s differ only by case", other, path)
		}
		seen[strings.ToLower(path)] = path
		if fault := module.CheckFilePath(path); path != "." && fault != nil {
			t.Error(fault)
		}
		return err
	}))
}

// manifests have the file that names each target's project, and the names that its tools take.
var manifests = map[string]struct{ file, name string }{
	"go":     {"go.mod", `(?m)^module flang\.local/(\w+)$`},
	"js":     {"package.json", `"name": "([a-z][a-z0-9_-]*)"`},
	"python": {"pyproject.toml", `(?m)^name = "([A-Za-z](?:\w*[A-Za-z0-9])?)"$`},
	"rust":   {"Cargo.toml", `(?m)^name = "([A-Za-z]\w*)"$`},
	"java":   {"pom.xml", `<artifactId>([A-Za-z]\w*)<`},
	"elixir": {"mix.exs", `app: :([a-z][a-z0-9_]*),`},
	"csharp": {"Api.cs", `(?m)^namespace ([A-Z]\w*);$`},
	"c":      {"Makefile", `(?m)^all: lib([a-z][a-z0-9]*)\.a`},
}

var reservedPackages = map[string]string{
	"go":     "internal vendor v1",
	"js":     "events child_process node_modules",
	"python": "json class setuptools",
	"rust":   "std crate Self test",
	"java":   "java native null",
	"elixir": "logger crypto runtime_tools",
	"csharp": "System SYSTEM Mscorlib",
	"c":      "math dirent makefile",
}

func TestProjectsHaveNamesThatTheirToolsTake(t *testing.T) {
	t.Parallel()
	for _, target := range chosenTargets() {
		try := func(wanted string, isReserved bool, args ...string) {
			root, manifest := t.TempDir(), manifests[target.Name]
			flang(t, 0, append([]string{"emit", "--target", target.Name, "--out", root, "--no-format"}, args...)...)
			expectPortableFiles(t, root)
			found := regexp.MustCompile(manifest.name).FindStringSubmatch(read(t, filepath.Join(root, manifest.file)))
			if found == nil || len(found[1]) > 110 || isReserved && strings.EqualFold(found[1], wanted) {
				t.Errorf("%s names the project for %q as %q", target.Name, wanted, found)
			}
		}
		for _, name := range strings.Fields("Aux con NUL com1 " + reservedPackages[target.Name]) {
			try(name, true, namedProgram(t, name))
			try(name, true, namedProgram(t, "Shop"), "--package", name)
		}
		for _, title := range []string{"2 fast", "-shop-", "…", "Shop test", "shop_linux", strings.Repeat("商店", 40)} {
			try(title, false, namedProgram(t, title))
		}
		for _, name := range []string{"shop_", "Shop", "a__b"} {
			try(name, false, namedProgram(t, "Shop"), "--package", name)
		}
	}
}

func TestBadNamesAreRefusedWithTheReason(t *testing.T) {
	t.Parallel()
	file := namedProgram(t, "Shop")
	for _, c := range [][4]string{
		{"go", "--package", "documentation", "a meaning of its own"},
		{"go", "--package", "a-b", "no identifier"},
		{"go", "--module", "fmt", "keeps"},
		{"go", "--module", "all", "keeps"},
		{"go", "--module", "example.com/vendor/shop", "vendor"},
		{"go", "--module", "example.com/shop/v1", "version"},
		{"go", "--module", "example.com/aux", "Windows"},
		{"rust", "--package", "1shop", "letter"},
		{"java", "--package", strings.Repeat("a", 300), "at most 100"},
	} {
		if _, said := flang(t, 2, "emit", file, "--json", "--target", c[0], c[1], c[2]); !strings.Contains(said, c[3]) {
			t.Errorf("%s %s: %s", c[1], c[2], said)
		}
	}
}

// Java and Elixir make a file of each type.
func TestBuiltFilesDifferByMoreThanCase(t *testing.T) {
	t.Parallel()
	file := saveProgram(t, `module «Links»
record «Url»
  address: string
record «URL»
  size: number
record «FLANG»
  size: number
type «Kind»
  variant «Ftp» contains link: «Url»
  variant «FTP» contains link: «URL»
  variant «KIND» contains other: «FLANG»
total function «Url» accepts kind: «Kind» returns «Kind»
  kind
`)
	builds := map[string]string{"java": "javac -encoding UTF-8 -d classes $(find src -name '*.java')", "elixir": "mix compile"}
	onRivals(t, func(t *testing.T, target toolchain.Toolchain) {
		root := t.TempDir()
		flang(t, 0, "emit", file, "--target", target.Name, "--out", root, "--no-cli")
		if build, isBuilt := builds[target.Name]; isBuilt {
			tool(t, root, "sh", "-c", build)
		}
		expectPortableFiles(t, root)
	})
}

// Each place that takes «Letter» with a guard gives it a shape of its own.
func TestAFunctionValueHasOneConstructor(t *testing.T) {
	t.Parallel()
	file := saveProgram(t, `total function «Letter» accepts i: nat returns number
  i
total function «First» returns number → number
  function «Letter»
total function «Second» returns number → number
  function «Letter»
`)
	second := regexp.MustCompile(`(?i)letter_?(value)?_2`)
	apis := map[string]string{
		"go": "api.go", "js": "index.d.ts", "python": "own/__init__.py", "rust": "src/lib.rs",
		"java": "src/main/java/own/Api.java", "csharp": "Api.cs", "c": "own.h", "elixir": "lib/api.ex",
	}
	for _, target := range chosenTargets() {
		api, _ := flang(t, 0, "emit", file, "--target", target.Name, "--package", "own", "--file", apis[target.Name])
		for _, found := range second.FindAllStringIndex(api, -1) {
			// The shape's internal name comes after its type's.
			if api[found[0]-1] != '_' || target.Name == "c" {
				t.Errorf("%s offers %s", target.Name, api[found[0]:found[1]])
			}
		}
	}
}
