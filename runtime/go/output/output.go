// Package output is the one rule for the files that flags name: a command replaces only a file of the
// kind that it writes, and knows one by its content. So no spelling of a path, and no link, leads it to
// destroy anything else.
package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Kind is a kind of file that flang writes.
type Kind struct {
	name  string
	mode  fs.FileMode
	isOwn func(content io.ReaderAt) bool
}

// ErrNoFolder is the refusal of a path whose folder is missing.
var ErrNoFolder = errors.New("there is no folder")

// Check says why a path must not be written, or is nil. A command asks before it does any work.
func (k Kind) Check(path string) error {
	_, _, err := k.Place(path)
	return err
}

// Place gives the path to write to, and whether an earlier output is there. That is the end of any
// symbolic links, so they stay. An empty file, a pipe and a terminal hold nothing that could be lost.
func (k Kind) Place(path string) (place string, isTaken bool, err error) {
	if place, isTaken, err = k.place(path); errors.Is(err, fs.ErrNotExist) {
		return path, false, nil // Another command has just moved it aside.
	} else if err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err
		}
		return "", false, fmt.Errorf("%q cannot be written: %w", path, err)
	}
	return place, isTaken, nil
}

func (k Kind) place(path string) (place string, isTaken bool, err error) {
	info, err := os.Stat(path)
	switch {
	case path == "":
		return "", false, errors.New("the name is empty")
	case errors.Is(err, fs.ErrNotExist):
		folder, _ := filepath.Split(path)
		if _, err := os.Stat(folder + "."); err != nil {
			return "", false, fmt.Errorf("%w %s", ErrNoFolder, filepath.Clean(folder))
		}
		return path, false, nil
	case err != nil:
		return "", false, err
	case info.IsDir():
		return "", false, errors.New("it is a folder")
	case info.Mode()&(fs.ModeCharDevice|fs.ModeNamedPipe) != 0:
		return path, false, nil
	case !info.Mode().IsRegular():
		return "", false, errors.New("it is not a regular file")
	case info.Mode().Perm()&0o222 == 0:
		return "", false, errors.New("it is read-only")
	case info.Size() == 0:
		return path, false, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", false, err
	}
	defer file.Close()
	if !k.isOwn(file) {
		return "", false, fmt.Errorf("it holds something other than %s; move it or choose another name", k.name)
	}
	place, err = filepath.EvalSymlinks(path)
	return place, true, err
}

// Write replaces an earlier output all at once. Other hard links to that keep the old content.
func (k Kind) Write(path string, content []byte) error {
	place, isTaken, err := k.Place(path)
	if err != nil {
		return err
	} else if isTaken {
		return atomic.WriteFile(place, bytes.NewReader(content))
	}
	file, err := k.open(place)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// Begin opens a file that will be written bit by bit. An earlier output is moved aside.
func (k Kind) Begin(path string) (file io.WriteCloser, aside string, err error) {
	// Another command may be doing the same, so a file is ours only once we hold it and it is still empty.
	for {
		place, isTaken, err := k.Place(path)
		if err != nil {
			return nil, "", err
		}
		if !isTaken {
			if file, err := k.open(place); err != nil || claim(file) {
				return file, aside, err
			} else if err := file.Close(); err != nil {
				return nil, "", err
			}
		}
		if moved, err := MoveAside(place); err == nil {
			aside = moved
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, "", err
		}
	}
}

func claim(opened io.WriteCloser) bool {
	file, isFile := opened.(*os.File)
	if !isFile {
		return true
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return true
	}
	if isHeld(file) {
		return false
	}
	info, err := file.Stat()
	return err != nil || info.Size() == 0
}

// standard is a standard stream, which stays open.
type standard struct{ io.Writer }

func (standard) Close() error { return nil }

// open never truncates, in case the file has been written since it was checked. The file of a standard
// stream is written through that, or each would write over the other.
func (k Kind) open(path string) (io.WriteCloser, error) {
	if info, err := os.Stat(path); err == nil {
		for _, stream := range []*os.File{os.Stdout, os.Stderr} {
			if own, err := stream.Stat(); err == nil && os.SameFile(info, own) {
				return standard{stream}, nil
			}
		}
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, k.mode)
}

// MoveAside gives a file the first free name of PATH.1, PATH.2 and so on. It first takes that name, since
// a rename would replace whatever is there.
func MoveAside(path string) (string, error) {
	for number := 1; ; number++ {
		aside := fmt.Sprintf("%s.%d", path, number)
		taken, err := os.OpenFile(aside, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		if err := errors.Join(taken.Close(), os.Rename(path, aside)); err != nil {
			return "", errors.Join(err, os.Remove(aside))
		}
		return aside, nil
	}
}
