// Package source is the compiler's view of the world: source files on disk, the bundled library
// and facts about Unicode. It knows nothing of the compiler, so the bootstrap can use it too.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"unicode/utf8"

	"flang/base/diagnostic"
)

// MaxSize is the largest source file, in bytes: some 400,000 lines, and a bound on the memory that
// naming the wrong file can cost.
const MaxSize = 16 << 20

// File is a source, or a file that a back end wrote. Paths use a slash.
type File struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// Lookup is what is at a path: a file, a reason to refuse it, or with neither, nothing.
type Lookup struct {
	File    *File
	Refusal *diagnostic.Diagnostic
}

// Disk reads each source once, and knows it by its real path relative to the working directory.
type Disk struct {
	workingDir string
	// moduleRoot and moduleDirs steer imports that give no path.
	moduleRoot string
	moduleDirs []string
	lookups    map[string]Lookup
	// projects gives all the folders of a project by its roots.
	projects map[Place]Place
	// overlaid are the real paths of an editor's texts, which need not be on the disk.
	overlaid []string
	// earlier is what another disk has found, and buffer what was last read.
	earlier map[string]Lookup
	buffer  bytes.Buffer
	reading sync.Mutex
}

// NewDisk takes the working directory, FLANG_MODULE_ROOT and FLANG_MODULE_DIR from the process.
func NewDisk() (*Disk, error) {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot find the working directory: %w", err)
	}
	return &Disk{
		workingDir: dir,
		moduleRoot: os.Getenv("FLANG_MODULE_ROOT"),
		moduleDirs: filepath.SplitList(os.Getenv("FLANG_MODULE_DIR")),
		lookups:    map[string]Lookup{},
		projects:   map[Place]Place{},
	}, nil
}

// Read looks a path up.
func (d *Disk) Read(path string) Lookup { return d.readName(d.Name(path)) }

func (d *Disk) readName(name string) Lookup {
	d.reading.Lock()
	defer d.reading.Unlock()
	lookup, ok := d.lookups[name]
	if !ok {
		lookup = d.read(name)
		d.lookups[name] = lookup
	}
	return lookup
}

// Succeed lets the disk keep an earlier one's text of each file that it finds unchanged, and make no copy.
func (d *Disk) Succeed(earlier *Disk) {
	earlier.reading.Lock()
	defer earlier.reading.Unlock()
	d.earlier = maps.Clone(earlier.lookups)
}

// Folders gives the real folders in which sources have been looked for.
func (d *Disk) Folders() []string {
	d.reading.Lock()
	defer d.reading.Unlock()
	var folders []string
	for name := range d.lookups {
		folders = append(folders, d.Real(filepath.Dir(name)))
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// Hold makes a text that is in no file known to [Disk.Text].
func (d *Disk) Hold(file File) {
	d.reading.Lock()
	defer d.reading.Unlock()
	d.lookups[file.Path] = Lookup{File: &file}
}

// Overlay puts an editor's text in the place of what is at a path, and gives its name.
func (d *Disk) Overlay(path, text string) string {
	// A file that is not saved yet may still lie in a folder that is a link.
	resolved := d.Real(filepath.Join(d.Real(filepath.Dir(path)), filepath.Base(path)))
	name := d.Name(resolved)
	d.reading.Lock()
	defer d.reading.Unlock()
	d.overlaid = append(d.overlaid, resolved)
	d.lookups[name] = decode(name, []byte(text))
	return name
}

// Text gives the text that the compiler saw under a name, or nothing.
func (d *Disk) Text(name string) string {
	d.reading.Lock()
	defer d.reading.Unlock()
	if file := d.lookups[name].File; file != nil {
		return file.Text
	}
	for _, file := range Library() {
		if name == LibraryFolder+file.Path {
			return file.Text
		}
	}
	return ""
}

// Name is the one spelling of a path: links resolved, and relative to the working directory.
func (d *Disk) Name(path string) string { return d.nameOfReal(d.Real(path)) }

func (d *Disk) nameOfReal(name string) string {
	if relative, err := filepath.Rel(d.workingDir, name); err == nil {
		name = relative
	}
	return filepath.ToSlash(name)
}

// Real gives an absolute path, which is free of links if it leads anywhere.
func (d *Disk) Real(path string) string {
	if !filepath.IsAbs(path) {
		// Join would cancel "link/.." before the link is followed.
		path = d.workingDir + string(filepath.Separator) + path
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

func (d *Disk) read(name string) Lookup {
	err := readAtMost(&d.buffer, name, MaxSize+1)
	var failure *fs.PathError
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return Lookup{}
	case errors.As(err, &failure):
		return refuse(name, nil, "FLANG_IMPORT_NOT_FOUND", fmt.Sprintf("cannot read %s: %v", name, failure.Err), "")
	}
	data := d.buffer.Bytes()
	if known := d.earlier[name]; known.File != nil && known.File.Text == string(data) {
		return known
	}
	return decode(name, data)
}

func decode(name string, data []byte) Lookup {
	switch {
	case strings.HasSuffix(name, ".flang-package"):
		return refuse(name, nil, "FLANG_UNSUPPORTED", "a .flang-package bundle is not supported", "import its source files")
	case len(data) > MaxSize:
		message := fmt.Sprintf("the file is larger than %d MiB, the limit for one source", MaxSize>>20)
		return refuse(name, nil, "FLANG_LEX", message, "split it into modules")
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return refuse(name, nil, "FLANG_LEX", "the file is UTF-16, not UTF-8", "save it as UTF-8")
	case !utf8.Valid(data):
		valid := validPrefix(data)
		message := fmt.Sprintf("the file is not UTF-8: the byte 0x%02X here is part of no character", data[len(valid)])
		return refuse(name, valid, "FLANG_LEX", message, "save it as UTF-8")
	}
	return Lookup{File: &File{Path: name, Text: string(data)}}
}

func readAtMost(buffer *bytes.Buffer, name string, limit int64) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	buffer.Reset()
	_, err = buffer.ReadFrom(io.LimitReader(file, limit))
	return err
}

func validPrefix(data []byte) []byte {
	for end := 0; ; {
		r, size := utf8.DecodeRune(data[end:])
		if r == utf8.RuneError && size <= 1 {
			return data[:end]
		}
		end += size
	}
}

// refuse points just past the given start of the file.
func refuse(name string, start []byte, code, message, hint string) Lookup {
	text := strings.TrimPrefix(string(start), "\ufeff")
	span := diagnostic.Span{
		Line:   strings.Count(text, "\n") + 1,
		Column: utf8.RuneCountInString(text[strings.LastIndexByte(text, '\n')+1:]) + 1,
	}
	return Lookup{Refusal: &diagnostic.Diagnostic{
		Code: code, Severity: diagnostic.Error, Message: message, File: name, Span: span, Hint: hint,
	}}
}
