package lsp

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf8"

	"flang/base/source"
)

// pathOf puts a document that is no file, such as one never saved, in the working directory. So it
// does with a file whose name the compiler cannot hold.
func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || !utf8.ValidString(parsed.Path) {
		return url.PathEscape(uri)
	}
	if path := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(path) != "" {
		return filepath.FromSlash(path)
	}
	return filepath.FromSlash(parsed.Path)
}

// uriOf keeps the client's own spelling for a document that is open.
func (s *server) uriOf(w *workspace, name string) (string, error) {
	for _, d := range w.documents {
		if d.name == name {
			return d.uri, nil
		}
	}
	if bundled, ok := strings.CutPrefix(name, source.LibraryFolder); ok {
		folder, err := s.library.unpacked()
		return fileURI(filepath.Join(folder, bundled)), err
	}
	return fileURI(w.disk.Real(name)), nil
}

func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// library is a read-only copy of the bundled modules, made when an editor first has to show one.
type library struct {
	mutex  sync.Mutex
	folder string
}

func (l *library) unpacked() (string, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.folder != "" {
		return l.folder, nil
	}
	folder, err := os.MkdirTemp("", "flang-library-")
	if err != nil {
		return "", err
	}
	for _, file := range source.Library() {
		path := filepath.Join(folder, file.Path)
		if err = os.MkdirAll(filepath.Dir(path), 0o755); err == nil {
			err = os.WriteFile(path, []byte(file.Text), 0o444)
		}
		if err != nil {
			os.RemoveAll(folder)
			return "", err
		}
	}
	l.folder = folder
	return folder, nil
}

func (l *library) remove() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	os.RemoveAll(l.folder)
}
