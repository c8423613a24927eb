package tests

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers orders the compiler's folders. A module may import from its own folder and from earlier
// layers; folders that share a layer know nothing of each other.
var layers = [][]string{
	{"std/"},
	{"self/data/", "self/source/", "self/scheduler/", "self/exact/"},
	{"self/syntax/"},
	{"self/lex/", "self/sugar/"},
	{"self/parse/"},
	{"self/link/", "self/ir/"},
	{"self/types/", "self/core/"},
	{"proof/"},
	{"self/optimise/"},
	{"ledger/", "self/lower/", "self/low/", "self/swap/"},
	{"emit/"},
	{"self/format/"},
	{"self/driver/"},
	{"self/compiler.flang"},
}

var usesLine = regexp.MustCompile(`(?m)^ +uses «[^»]+»(?: from "([^"]+)")?`)

func TestImportsPointOneWay(t *testing.T) {
	for _, file := range programs(t, "std", "self", "proof", "ledger", "emit") {
		if strings.Contains(file, "/testdata/") {
			continue
		}
		folder, level := layerOf(t, file)
		for _, uses := range usesLine.FindAllStringSubmatch(read(t, file), -1) {
			if uses[1] == "" {
				t.Errorf("%s: %s gives no path", file, strings.TrimSpace(uses[0]))
				continue
			}
			imported := path.Join(path.Dir(file), uses[1])
			if other, otherLevel := layerOf(t, imported); other != folder && otherLevel >= level {
				t.Errorf("%s imports %s, which is not in an earlier layer", file, imported)
			}
		}
	}
}

func layerOf(t *testing.T, file string) (folder string, level int) {
	for level, folders := range layers {
		if i := slices.IndexFunc(folders, func(folder string) bool { return strings.HasPrefix(file, folder) }); i >= 0 {
			return folders[i], level
		}
	}
	t.Fatalf("%s is in no layer", file)
	return "", 0
}
