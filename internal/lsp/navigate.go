package lsp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"flang/base/source"
	"flang/stage1"
)

// mentionsAt gives the names at a position; a definition mentions itself. There are two where a
// field and a local are written as one word, and then the local comes first.
func mentionsAt(d document, index *stage1.Index, at protocol.Position) []stage1.Mention {
	var found []stage1.Mention
	for _, definition := range index.Definitions {
		if place := definition.Place; place.File == d.name && d.text.touches(place.Span, at) {
			found = append(found, stage1.Mention{Place: place, Target: place})
		}
	}
	for _, mention := range slices.Backward(index.Mentions) {
		if d.text.touches(mention.Place.Span, at) && !slices.Contains(found, mention) {
			found = append(found, mention)
		}
	}
	// Of two names that touch, the one that starts at the position wins.
	last := 0
	for _, mention := range found {
		last = max(last, mention.Place.Column)
	}
	return slices.DeleteFunc(found, func(m stage1.Mention) bool { return m.Place.Column != last })
}

func (s *server) hover(_ *glsp.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	d, index, err := s.indexed(params.TextDocument)
	if err != nil {
		return nil, err
	}
	var lines []string
	var place stage1.Place
	if found := mentionsAt(d, index, params.Position); len(found) > 0 {
		for _, definition := range index.Definitions {
			if definition.Place == found[0].Target {
				place = found[0].Place
				lines = append([]string{cmp.Or(found[0].Signature, definition.Signature)}, definition.Facts...)
				break
			}
		}
	}
	for _, verdict := range index.Verdicts {
		if d.text.touches(verdict.Place.Span, params.Position) {
			place, lines = cmp.Or(place, verdict.Place), append(lines, verdict.Text)
		}
	}
	if len(lines) == 0 {
		return nil, nil
	}
	// Plain text, because a name may hold anything that Markdown would take for its own.
	contents := protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(lines, "\n")}
	return &protocol.Hover{Contents: contents, Range: new(d.text.rangeOf(place.Span))}, nil
}

func (s *server) definition(_ *glsp.Context, params *protocol.DefinitionParams) (any, error) {
	d, index, err := s.indexed(params.TextDocument)
	if err != nil {
		return nil, err
	}
	var targets []stage1.Place
	for _, mention := range mentionsAt(d, index, params.Position) {
		if !slices.Contains(targets, mention.Target) {
			targets = append(targets, mention.Target)
		}
	}
	return s.locations(targets)
}

// references searches the open documents and the file of the definition.
func (s *server) references(_ *glsp.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	d, index, err := s.indexed(params.TextDocument)
	if err != nil {
		return nil, err
	}
	found := mentionsAt(d, index, params.Position)
	if len(found) == 0 {
		return nil, nil
	}
	w, target := s.workspace(), found[0].Target
	var names []string
	if !strings.HasPrefix(target.File, source.LibraryFolder) {
		names = append(names, target.File)
	}
	for _, open := range w.documents {
		names = append(names, open.name)
	}
	var places []stage1.Place
	if params.Context.IncludeDeclaration {
		places = append(places, target)
	}
	for _, name := range names {
		if index, err = w.index(name); err != nil {
			return nil, err
		}
		for _, mention := range index.Mentions {
			if mention.Target == target {
				places = append(places, mention.Place)
			}
		}
	}
	slices.SortFunc(places, comparePlaces)
	return s.locations(slices.Compact(places))
}

func comparePlaces(a, b stage1.Place) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

func (s *server) locations(places []stage1.Place) ([]protocol.Location, error) {
	w := s.workspace()
	all := []protocol.Location{}
	for _, place := range places {
		uri, err := s.uriOf(w, place.File)
		if err != nil {
			return nil, err
		}
		all = append(all, protocol.Location{URI: uri, Range: w.text(place.File).rangeOf(place.Span)})
	}
	return all, nil
}
