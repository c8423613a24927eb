package host

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"flang/runtime/go/rt"
)

// fileSystem is the part of [os.Root] that orders need.
type fileSystem interface {
	OpenFile(path string, flag int, mode fs.FileMode) (*os.File, error)
	Mkdir(path string, mode fs.FileMode) error
	Remove(path string) error
	Close() error
}

func openFiles(folder string, confined bool) (fileSystem, error) {
	if confined {
		return os.OpenRoot(folder)
	}
	return startingAt(folder), nil
}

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

func (s startingAt) Mkdir(path string, mode fs.FileMode) error {
	return os.Mkdir(s.resolve(path), mode)
}

func (s startingAt) Remove(path string) error { return os.Remove(s.resolve(path)) }

func (startingAt) Close() error { return nil }

// at acts on a path, and words any error with the path as the program wrote it.
func (h *Host) at(path string, act func(path string) error) error {
	if path == "" {
		return fault("PATH", "the path is empty")
	}
	err := act(h.inside(path))
	for cause := (*fs.PathError)(nil); errors.As(err, &cause); {
		err = cause.Err
	}
	switch {
	case err == nil:
		return nil
	// Package os does not export this error.
	case h.world.Confined && err.Error() == "path escapes from parent":
		return fault("DENIED", "%s leads outside the folder, which --in-dir forbids", path)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// inside takes the folder off an absolute path, since a root accepts only relative ones.
func (h *Host) inside(path string) string {
	if !h.world.Confined || !filepath.IsAbs(path) {
		return path
	}
	folder, err := filepath.Abs(h.world.Folder)
	rest, found := strings.CutPrefix(filepath.FromSlash(path), folder)
	if err != nil || !found || rest != "" && !os.IsPathSeparator(rest[0]) {
		return path
	}
	return "." + rest
}

func (h *Host) withFile(order *rt.Wire, flag int, use func(*os.File) error) error {
	return h.at(order.TextField("путь"), func(path string) error {
		file, err := h.files.OpenFile(path, flag, 0o666)
		if err != nil {
			return err
		}
		return errors.Join(use(file), file.Close())
	})
}

func (h *Host) read(order *rt.Wire) (data []byte, err error) {
	err = h.withFile(order, os.O_RDONLY, func(file *os.File) error {
		data, err = readAll(file)
		return err
	})
	return data, err
}

func (h *Host) readText(_ context.Context, order *rt.Wire) (*rt.Wire, error) {
	data, err := h.read(order)
	if err == nil && !utf8.Valid(data) {
		return nil, fault("NOT_TEXT", "%s is not UTF-8; read its octets instead", order.TextField("путь"))
	}
	return textRead(string(data)), err
}

func (h *Host) readOctets(_ context.Context, order *rt.Wire) (*rt.Wire, error) {
	data, err := h.read(order)
	return octetsRead(data), err
}

func (h *Host) list(_ context.Context, order *rt.Wire) (*rt.Wire, error) {
	var names []string
	err := h.withFile(order, os.O_RDONLY, func(folder *os.File) (err error) {
		names, err = folder.Readdirnames(0)
		return err
	})
	slices.Sort(names)
	return variant("Перечислено", field{"имена", texts(names)}), err
}

func (h *Host) write(order *rt.Wire, data []byte) error {
	return h.withFile(order, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, func(file *os.File) error {
		_, err := file.Write(data)
		return err
	})
}

func (h *Host) writeText(_ context.Context, order *rt.Wire) (*rt.Wire, error) {
	content := order.TextField("содержимое")
	return written(utf8.RuneCountInString(content)), h.write(order, []byte(content))
}

func (h *Host) writeOctets(_ context.Context, order *rt.Wire) (*rt.Wire, error) {
	data, err := octetsOf(order)
	if err != nil {
		return nil, err
	}
	return written(len(data)), h.write(order, data)
}

func (h *Host) remove(_ context.Context, order *rt.Wire) (*rt.Wire, error) {
	return variant("Убрано"), h.at(order.TextField("путь"), h.files.Remove)
}

func (h *Host) makeTemporary(_ context.Context, order *rt.Wire) (*rt.Wire, error) {
	prefix := order.TextField("образец")
	if prefix == "" {
		return nil, fault("PATH", "the prefix is empty")
	}
	for {
		path := prefix + rand.Text()[:6]
		err := h.at(path, func(path string) error { return h.files.Mkdir(path, 0o700) })
		if !errors.Is(err, fs.ErrExist) {
			return variant("Заведено", field{"путь", text(path)}), err
		}
	}
}
