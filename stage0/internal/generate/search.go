package generate

import (
	"path/filepath"
	"regexp"
	"sync"

	"github.com/alecthomas/participle/v2"

	"flang/base/source"
	"flang/stage0/internal/syntax"
)

var (
	disk = sync.OnceValues(source.NewDisk)
	// The files of each place that was searched, by the names in their headers.
	modules = map[source.Place]map[string][]source.File{}
	header  = regexp.MustCompile(`(?m)^module «([^»]*)»`)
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
		found := modulesIn(sources, place)[string(line.Module)]
		if len(found) > 1 {
			return "", participle.Errorf(line.Pos, "«%s» is both %s and %s", line.Module, found[0].Path, found[1].Path)
		} else if len(found) == 1 {
			return filepath.FromSlash(found[0].Path), nil
		}
	}
	return "", participle.Errorf(line.Pos, "no file is the module «%s»", line.Module)
}

func modulesIn(sources *source.Disk, place source.Place) map[string][]source.File {
	if modules[place] == nil {
		modules[place] = map[string][]source.File{}
		for _, file := range sources.Sources(place) {
			if declared := header.FindStringSubmatch(file.Text); declared != nil {
				modules[place][declared[1]] = append(modules[place][declared[1]], file)
			}
		}
	}
	return modules[place]
}
