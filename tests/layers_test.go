package tests

import (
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
	{"self/batch/", "self/ir/syntax/"},
	{"self/numbers/"},
	{"self/lex/", "self/expand/"},
	{"self/parse/"},
	{"self/link/", "self/ir/typed/"},
	{"self/check/", "self/ir/core/"},
	{"proof/", "self/ir/statements/"},
	{"self/optimise/"},
	{"ledger/", "self/lower/", "self/flatten/", "self/tools/swap/"},
	{"emit/"},
	{"self/stage.flang"},
	{"self/pipeline.flang", "self/share/"},
	{"self/tools/format/", "self/tools/index/"},
	{"self/driver/"},
	{"self/compiler.flang"},
}

var (
	moduleLine = regexp.MustCompile(`(?m)^module «([^»]+)»`)
	usesLine   = regexp.MustCompile(`(?m)^ +uses «([^»]+)»`)
)

func TestImportsPointOneWay(t *testing.T) {
	files := programs(t, "std", "self", "proof", "ledger", "emit")
	homes := map[string]string{}
	for _, file := range files {
		name := moduleLine.FindStringSubmatch(read(t, file))[1]
		if other, isTaken := homes[name]; isTaken {
			t.Errorf("%s and %s are both «%s»", other, file, name)
		}
		homes[name] = file
	}
	for _, file := range files {
		folder, level := layerOf(t, file)
		for _, uses := range usesLine.FindAllStringSubmatch(read(t, file), -1) {
			if other, otherLevel := layerOf(t, homes[uses[1]]); other != folder && otherLevel >= level {
				t.Errorf("%s imports %s, which is not in an earlier layer", file, homes[uses[1]])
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
