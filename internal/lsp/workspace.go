package lsp

import (
	"fmt"
	"slices"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"flang/base/source"
	"flang/stage1"
)

type document struct {
	uri     string
	version int32
	text    text
	// name is what the compiler calls it.
	name string
}

// workspace is the open documents at one moment, laid over the disk.
type workspace struct {
	// documents has the last one edited first.
	documents []document
	disk      *source.Disk
	memory    *stage1.Memory
	// indexes and texts are filled, by name, as requests need them.
	indexes map[string]*stage1.Index
	texts   map[string]text
}

func (s *server) workspace() *workspace {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.current
}

// replace forgets all that was read from the disk, and the indexes.
func (s *server) replace(documents []document) error {
	disk, err := source.NewDisk()
	if err != nil {
		return err
	}
	if earlier := s.workspace(); earlier != nil {
		disk.Succeed(earlier.disk)
	}
	w := &workspace{slices.Clone(documents), disk, &s.memory, map[string]*stage1.Index{}, map[string]text{}}
	for i, d := range slices.Backward(w.documents) {
		name := disk.Overlay(pathOf(d.uri), d.text.content)
		w.documents[i].name, w.texts[name] = name, d.text
	}
	s.mutex.Lock()
	s.current = w
	s.mutex.Unlock()
	select {
	case s.edited <- struct{}{}:
	default:
	}
	return nil
}

func (s *server) didSave(*glsp.Context, *protocol.DidSaveTextDocumentParams) error {
	return s.replace(s.workspace().documents)
}

func (s *server) didChangeFiles(*glsp.Context, *protocol.DidChangeWatchedFilesParams) error {
	return s.replace(s.workspace().documents)
}

func (s *server) put(d document) error {
	return s.replace(slices.Insert(s.workspace().without(d.uri), 0, d))
}

func (s *server) didOpen(_ *glsp.Context, params *protocol.DidOpenTextDocumentParams) error {
	opened := params.TextDocument
	return s.put(document{uri: opened.URI, version: opened.Version, text: newText(opened.Text)})
}

func (s *server) didChange(_ *glsp.Context, params *protocol.DidChangeTextDocumentParams) error {
	d, err := s.workspace().document(params.TextDocument.URI)
	if err != nil {
		return err
	}
	d.version = params.TextDocument.Version
	for _, change := range params.ContentChanges {
		switch c := change.(type) {
		case protocol.TextDocumentContentChangeEvent:
			d.text = d.text.edited(*c.Range, c.Text)
		case protocol.TextDocumentContentChangeEventWhole:
			d.text = newText(c.Text)
		}
	}
	return s.put(d)
}

func (s *server) didClose(_ *glsp.Context, params *protocol.DidCloseTextDocumentParams) error {
	return s.replace(s.workspace().without(params.TextDocument.URI))
}

func (w *workspace) without(uri string) []document {
	return slices.DeleteFunc(slices.Clone(w.documents), func(d document) bool { return d.uri == uri })
}

func (w *workspace) document(uri string) (document, error) {
	for _, d := range w.documents {
		if d.uri == uri {
			return d, nil
		}
	}
	return document{}, fmt.Errorf("%s is not open", uri)
}

func (w *workspace) input(name string) stage1.Input {
	return stage1.Input{Disk: w.disk, Entries: []string{name}, Memory: w.memory}
}

func (w *workspace) index(name string) (*stage1.Index, error) {
	if w.indexes[name] == nil {
		// An index only reads the memory, so that it cannot undo what a check has added meanwhile.
		input := w.input(name)
		input.Memory = w.memory.Copy()
		index, err := stage1.IndexOf(input)
		if err != nil {
			return nil, err
		}
		w.indexes[name] = &index
	}
	return w.indexes[name], nil
}

func (w *workspace) text(name string) text {
	if _, ok := w.texts[name]; !ok {
		w.texts[name] = newText(w.disk.Text(name))
	}
	return w.texts[name]
}

// indexed gives an open document and its index.
func (s *server) indexed(id protocol.TextDocumentIdentifier) (document, *stage1.Index, error) {
	w := s.workspace()
	d, err := w.document(id.URI)
	if err != nil {
		return d, nil, err
	}
	index, err := w.index(d.name)
	return d, index, err
}
