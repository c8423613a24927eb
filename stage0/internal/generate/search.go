package generate

import (
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/alecthomas/participle/v2"

	"flang/internal/source"
	"flang/stage0/internal/syntax"
)

var (
	disk   = sync.OnceValues(source.NewDisk)
	header = regexp.MustCompile(`(?m)^module «([^»]*)»`)
)

// locate gives the file that a uses line in the folder means. It searches as the compiler does, but has no
// bundled library to end with.
func locate(folder string, line *syntax.HeaderLine) (string, error) {
	if line.Path != "" {
		return filepath.Join(folder, string(line.Path)), nil
	}
	sources, err := disk()
	if err != nil {
		return "", err
	}
	places, refusal := sources.Places(folder)
	if refusal != nil {
		return "", participle.Errorf(line.Pos, "%s: %s", refusal.File, refusal.Message)
	}
	for _, place := range places {
		found := slices.DeleteFunc(place, func(file source.File) bool {
			declared := header.FindStringSubmatch(file.Text)
			return declared == nil || declared[1] != string(line.Module)
		})
		if len(found) > 1 {
			return "", participle.Errorf(line.Pos, "«%s» is both %s and %s", line.Module, found[0].Path, found[1].Path)
		} else if len(found) == 1 {
			return filepath.FromSlash(found[0].Path), nil
		}
	}
	return "", participle.Errorf(line.Pos, "no file is the module «%s»", line.Module)
}
