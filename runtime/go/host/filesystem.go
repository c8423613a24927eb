package host

import (
	"io/fs"
	"os"
	"path/filepath"
)

// fileSystem is what orders need of the files that they may reach.
type fileSystem interface {
	OpenFile(path string, flag int, mode fs.FileMode) (*os.File, error)
	Stat(path string) (fs.FileInfo, error)
	Lstat(path string) (fs.FileInfo, error)
	Readlink(path string) (string, error)
	Mkdir(path string, mode fs.FileMode) error
	Rename(from, to string) error
	Remove(path string) error
	Close() error
}

func openFiles(folder string, confined bool) (fileSystem, error) {
	if !confined {
		return startingAt(folder), nil
	}
	root, err := os.OpenRoot(folder)
	return within{root}, err
}

// within is one folder. Emitted projects build with Go 1.24, whose root lacks the two methods below.
// They are given only paths that the root has just accepted.
type within struct{ *os.Root }

func (w within) Readlink(path string) (string, error) { return startingAt(w.Name()).Readlink(path) }

func (w within) Rename(from, to string) error { return startingAt(w.Name()).Rename(from, to) }

// startingAt is the whole file system, with the folder where relative paths start.
type startingAt string

// resolve does not clean the path, because ".." after a symbolic link is for the system to follow.
func (s startingAt) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return string(s) + string(filepath.Separator) + path
}

func (s startingAt) OpenFile(path string, flag int, mode fs.FileMode) (*os.File, error) {
	return os.OpenFile(s.resolve(path), flag, mode)
}

func (s startingAt) Stat(path string) (fs.FileInfo, error) { return os.Stat(s.resolve(path)) }

func (s startingAt) Lstat(path string) (fs.FileInfo, error) { return os.Lstat(s.resolve(path)) }

func (s startingAt) Readlink(path string) (string, error) { return os.Readlink(s.resolve(path)) }

func (s startingAt) Mkdir(path string, mode fs.FileMode) error {
	return os.Mkdir(s.resolve(path), mode)
}

func (s startingAt) Rename(from, to string) error { return os.Rename(s.resolve(from), s.resolve(to)) }

func (s startingAt) Remove(path string) error { return os.Remove(s.resolve(path)) }

func (startingAt) Close() error { return nil }
