package cli

import (
	"errors"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// longestPackage leaves room in a file's name for what each target's tools add to it.
const longestPackage = 100

// plainName suits every target: each back end spells it in its own way, and avoids its reserved names.
var plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

// checkNames refuses a --package, --module or --runtime that no project of the target can have.
func (c *emitCommand) checkNames() error {
	switch {
	case len(c.Package) > longestPackage:
		return fmt.Errorf("a package's name has at most %d bytes", longestPackage)
	case c.target() == "go":
		return errors.Join(checkGoPackage(c.Package), checkGoModule(c.Module), checkGoImport(c.Runtime))
	case c.Module+c.Runtime != "":
		return errors.New("--module and --runtime are for --target go")
	case c.Package != "" && !plainName.MatchString(c.Package):
		return fmt.Errorf("%q cannot name a package; use an ASCII letter, and then letters, digits and _", c.Package)
	}
	return nil
}

func checkGoPackage(name string) error {
	switch {
	case name == "":
		return nil
	case !token.IsIdentifier(name):
		return fmt.Errorf("%q cannot name a Go library: it is a keyword, or no identifier", name)
	case slices.Contains([]string{"_", "main", "init", "documentation"}, name):
		return fmt.Errorf("%q cannot name a Go library: Go gives that name a meaning of its own", name)
	}
	return nil
}

// goWords mean something else to the go command where it takes a path.
var goWords = strings.Fields("C all builtin main std tool toolchain work")

// goRoots start the paths of Go's standard library.
var goRoots = strings.Fields(`cmd
	archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag fmt go
	hash html image index internal io iter log maps math mime net os path plugin reflect regexp runtime simd slices
	sort strconv strings structs sync syscall testing text time unicode unique unsafe weak`)

func checkGoModule(path string) error {
	if path == "" {
		return nil
	}
	if err := checkGoImport(path); err != nil {
		return err
	}
	if root, _, _ := strings.Cut(path, "/"); slices.Contains(goRoots, root) || slices.Contains(goWords, path) {
		return fmt.Errorf("%q cannot be a module's path: Go keeps %q for itself; start with a domain, as in example.com/%s",
			path, root, path)
	}
	if _, _, ok := module.SplitPathVersion(path); !ok {
		return fmt.Errorf("%q cannot be a module's path: it must end in no version, or in /v2 or later (.vN at gopkg.in)",
			path)
	}
	return nil
}

func checkGoImport(path string) error {
	if path == "" {
		return nil
	}
	if slices.Contains(strings.Split(path, "/"), "vendor") {
		return fmt.Errorf("%q cannot be imported: Go keeps the folder vendor for itself", path)
	}
	return module.CheckImportPath(path)
}
