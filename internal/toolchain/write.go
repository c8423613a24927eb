package toolchain

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"flang/base/source"
	"flang/runtime/go/output"
)

// optionalFolders are those that a project has with some flags and lacks with others.
var optionalFolders = []string{"cmd/runner", "internal/rt", "internal/host"}

// Write is [Replace] for a folder that nobody edits.
func Write(folder string, project []source.File) error {
	_, err := Replace(folder, project)
	return err
}

// Replace puts a project in a folder, and removes what an earlier one left there. It changes only files
// that flang generated; if another is in the way, it writes nothing. One that has been edited is moved,
// and its new name is among those aside.
func Replace(folder string, project []source.File) (aside []string, err error) {
	authors := eachFile(project, func(file source.File) authorship { return authorOf(folder, file) })
	for i, file := range project {
		target := filepath.Join(folder, file.Path)
		switch info, err := os.Lstat(target); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, err
		case authors[i] == foreign:
			return nil, fmt.Errorf("%s is in the way, and flang did not write it; move it or choose another folder", target)
		case info.Mode().Perm()&0o222 == 0:
			return nil, fmt.Errorf("%s is in the way, and is read-only", target)
		}
	}
	for i, file := range project {
		target := filepath.Join(folder, file.Path)
		if authors[i] == edited {
			moved, err := output.MoveAside(target)
			if err != nil {
				return aside, err
			}
			aside = append(aside, moved)
		}
		if err := writeAfresh(target, file.Text); err != nil {
			return aside, err
		}
	}
	return aside, removeStale(folder, project)
}

// writeAfresh does not write in place, which would also change the other hard links to an earlier file.
func writeAfresh(name, text string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// removeStale leaves alone other folders and other languages, where another project may be.
func removeStale(folder string, project []source.File) error {
	wanted, parts, endings := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, file := range project {
		wanted[filepath.Clean(file.Path)], parts[filepath.Dir(file.Path)], endings[filepath.Ext(file.Path)] = true, true, true
	}
	for _, part := range optionalFolders {
		parts[filepath.Clean(part)] = true
	}
	for part := range parts {
		entries, _ := os.ReadDir(filepath.Join(folder, part)) // A missing folder holds nothing stale.
		for _, entry := range entries {
			path := filepath.Join(part, entry.Name())
			if !wanted[path] && endings[filepath.Ext(path)] && authorOf(folder, source.File{Path: path}) == generated {
				if err := os.Remove(filepath.Join(folder, path)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
