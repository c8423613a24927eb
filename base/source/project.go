package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/BurntSushi/toml"

	"flang/base/diagnostic"
)

// ProjectFile marks a project's folder, and holds its settings.
const ProjectFile = "flang.toml"

type settings struct {
	Roots []string `toml:"roots"`
}

// roots gives the real source folders of the nearest project at or above a folder. There are none if
// the folder lies outside them.
func (d *Disk) roots(folder string) ([]string, *diagnostic.Diagnostic) {
	for home := folder; ; home = filepath.Dir(home) {
		if isProject(home) {
			roots, refusal := d.readRoots(home)
			if !slices.ContainsFunc(roots, func(root string) bool { return isWithin(folder, root) }) {
				return nil, refusal
			}
			return roots, nil
		} else if home == filepath.Dir(home) {
			return nil, nil
		}
	}
}

func isProject(folder string) bool {
	info, err := os.Stat(filepath.Join(folder, ProjectFile))
	return err == nil && info.Mode().IsRegular()
}

func isWithin(path, folder string) bool {
	down, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(down)
}

func (d *Disk) readRoots(home string) (roots []string, refusal *diagnostic.Diagnostic) {
	lookup := d.Read(filepath.Join(home, ProjectFile))
	if lookup.File == nil {
		return nil, lookup.Refusal
	}
	fail := func(line int, message string) ([]string, *diagnostic.Diagnostic) {
		return nil, &diagnostic.Diagnostic{
			Code: "FLANG_PROJECT", Severity: diagnostic.Error, Message: message, File: lookup.File.Path,
			Span: diagnostic.Span{Line: line, Column: 1}, Hint: `a project lists its source folders, as in roots = ["src", "test"]`,
		}
	}
	chosen := settings{Roots: []string{"."}}
	meta, err := toml.Decode(lookup.File.Text, &chosen)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		return fail(syntax.Position.Line, syntax.Message)
	} else if err != nil {
		return fail(1, "roots is not a list of strings")
	} else if unknown := meta.Undecoded(); len(unknown) > 0 {
		return fail(1, fmt.Sprintf("there is no setting %q", unknown[0]))
	}
	for _, written := range chosen.Roots {
		root := filepath.FromSlash(written)
		if !filepath.IsAbs(root) {
			root = filepath.Join(home, root)
		}
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			return fail(1, fmt.Sprintf("the root %q is not a folder", written))
		}
		roots = append(roots, d.Real(root))
	}
	return roots, nil
}

// foldersIn gives the roots and the folders in them, less the hidden ones and those of other projects.
func foldersIn(roots []string) (folders []string) {
	for _, root := range roots {
		// A folder that cannot be read holds nothing, so the walk has no error to give.
		filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || !entry.IsDir():
			case path != root && (isHidden(entry.Name()) || isProject(path)):
				return filepath.SkipDir
			default:
				folders = append(folders, path)
			}
			return nil
		})
	}
	return folders
}
