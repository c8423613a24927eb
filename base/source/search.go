package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"flang/base/diagnostic"
)

// Entries names the given files, the sources at any depth in the given folders and those that the
// given globs match, each once.
func (d *Disk) Entries(paths []string) ([]string, error) {
	var names []string
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := d.sourcesAt(path)
		if err != nil {
			return nil, err
		}
		for _, file := range found {
			if name := d.Name(file); !utf8.ValidString(name) {
				return nil, fmt.Errorf("the name of the file %q is not UTF-8", name)
			} else if !seen[name] {
				seen[name] = true
				names = append(names, name)
			}
		}
	}
	return names, nil
}

func (d *Disk) sourcesAt(path string) ([]string, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return matching(path)
	}
	if err != nil || !info.IsDir() {
		return []string{path}, err
	}
	var found []string
	root := d.Real(path)
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != root && isHidden(entry.Name()):
			return filepath.SkipDir
		case !entry.IsDir() && isSource(entry.Name()):
			found = append(found, file)
		}
		return nil
	})
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("there are no flang sources in %s", path)
	}
	return found, err
}

func matching(glob string) ([]string, error) {
	if !strings.ContainsAny(glob, "*?[{") {
		return nil, fmt.Errorf("there is no file or folder %s", glob)
	}
	found, err := doublestar.FilepathGlob(glob, doublestar.WithFilesOnly())
	found = slices.DeleteFunc(found, func(path string) bool { return !isSource(filepath.Base(path)) })
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("no flang source matches %s", glob)
	}
	slices.Sort(found)
	return found, err
}

// A Place is the folders that are searched for a module together, as a list of paths.
type Place string

func placeOf(folders ...string) Place { return Place(strings.Join(folders, "\x00")) }

// Places gives where an import without a path is looked for from a folder, nearest first:
// the folder, all the roots of its project, each parent while it holds a .flang file and is not above
// FLANG_MODULE_ROOT, then the folders of FLANG_MODULE_DIR. It fails on a mistake in the project's file.
func (d *Disk) Places(folder string) ([]Place, *diagnostic.Diagnostic) {
	folder = d.Real(folder)
	roots, refusal := d.roots(folder)
	if refusal != nil {
		return nil, refusal
	}
	places := []Place{placeOf(folder)}
	if len(roots) > 0 {
		places = append(places, d.projectPlace(roots))
	}
	for parent := filepath.Dir(folder); parent != folder; folder, parent = parent, filepath.Dir(parent) {
		if !slices.ContainsFunc(d.sourcesIn(parent), isFlang) || d.isAboveRoot(parent) {
			break
		}
		places = append(places, placeOf(parent))
	}
	for _, dir := range d.moduleDirs {
		if dir != "" {
			places = append(places, placeOf(d.Real(dir)))
		}
	}
	return places, nil
}

// projectPlace walks the roots of a project once, however many of its folders have imports.
func (d *Disk) projectPlace(roots []string) Place {
	d.reading.Lock()
	defer d.reading.Unlock()
	key := placeOf(roots...)
	if _, isWalked := d.projects[key]; !isWalked {
		d.projects[key] = placeOf(foldersIn(roots)...)
	}
	return d.projects[key]
}

// Relist makes [Disk.Places] see the folders that have been made since it last walked a project.
func (d *Disk) Relist() {
	d.reading.Lock()
	defer d.reading.Unlock()
	clear(d.projects)
}

func (d *Disk) isAboveRoot(folder string) bool {
	if d.moduleRoot == "" {
		return false
	}
	down, err := filepath.Rel(folder, d.Real(d.moduleRoot))
	return err == nil && down != "." && filepath.IsLocal(down)
}

// Sources leaves out a neighbour that is no text: it has no header, so it is no module.
func (d *Disk) Sources(place Place) []File {
	files := []File{}
	seen := map[string]bool{}
	for folder := range strings.SplitSeq(string(place), "\x00") {
		for _, source := range d.sourcesIn(folder) {
			if file := d.readName(d.nameOfReal(source.real)).File; file != nil && !seen[file.Path] {
				seen[file.Path] = true
				files = append(files, *file)
			}
		}
	}
	return files
}

// listing is a source in a folder, and its path with links resolved.
type listing struct{ path, real string }

func isFlang(source listing) bool { return filepath.Ext(source.path) == ".flang" }

// sourcesIn takes a real folder. It finds nothing in one that is missing or closed, as a search of PATH does.
func (d *Disk) sourcesIn(folder string) []listing {
	entries, _ := os.ReadDir(folder)
	var found []listing
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if !isSource(entry.Name()) || !utf8.ValidString(entry.Name()) {
			continue
		}
		if entry.Type().IsRegular() {
			found = append(found, listing{path, path})
		} else if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			found = append(found, listing{path, d.Real(path)})
		}
	}
	d.reading.Lock()
	defer d.reading.Unlock()
	for _, path := range d.overlaid {
		if filepath.Dir(path) == folder && isSource(filepath.Base(path)) {
			found = append(found, listing{path, path})
		}
	}
	slices.SortFunc(found, func(a, b listing) int { return strings.Compare(a.path, b.path) })
	return slices.Compact(found)
}

// Endings are those of the files that a search takes for sources.
func Endings() []string { return []string{".flang", ".fp", ".фп", ".фланг", ".fscript"} }

func isSource(name string) bool {
	return !isHidden(name) && slices.Contains(Endings(), filepath.Ext(name))
}

// isHidden is true of version control folders and of editors' lock files.
func isHidden(name string) bool { return strings.HasPrefix(name, ".") }
