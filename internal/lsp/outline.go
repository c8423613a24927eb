package lsp

import (
	"slices"
	"strings"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"flang/stage1"
)

var kinds = map[stage1.Kind]struct {
	symbol     protocol.SymbolKind
	completion protocol.CompletionItemKind
}{
	stage1.KindModule:   {protocol.SymbolKindModule, protocol.CompletionItemKindModule},
	stage1.KindFunction: {protocol.SymbolKindFunction, protocol.CompletionItemKindFunction},
	stage1.KindType:     {protocol.SymbolKindStruct, protocol.CompletionItemKindStruct},
	stage1.KindVariant:  {protocol.SymbolKindEnumMember, protocol.CompletionItemKindEnumMember},
	stage1.KindField:    {protocol.SymbolKindField, protocol.CompletionItemKindField},
	stage1.KindProcess:  {protocol.SymbolKindObject, protocol.CompletionItemKindClass},
	stage1.KindLocal:    {protocol.SymbolKindVariable, protocol.CompletionItemKindVariable},
}

func (s *server) symbols(_ *glsp.Context, params *protocol.DocumentSymbolParams) (any, error) {
	d, index, err := s.indexed(params.TextDocument)
	if err != nil {
		return nil, err
	}
	own := slices.DeleteFunc(slices.Clone(index.Definitions), func(one stage1.Definition) bool {
		return one.Place.File != d.name || one.Kind == stage1.KindLocal
	})
	slices.SortStableFunc(own, func(a, b stage1.Definition) int { return comparePlaces(a.Place, b.Place) })
	return outline(d.text, own), nil
}

// outline nests definitions, which are in the order of the source, by the lines that they reach.
func outline(t text, definitions []stage1.Definition) []protocol.DocumentSymbol {
	symbols := []protocol.DocumentSymbol{}
	for len(definitions) > 0 {
		first, end := definitions[0], 1
		for end < len(definitions) && isPartOf(definitions[end], first) {
			end++
		}
		name := t.rangeOf(first.Place.Span)
		if strings.TrimSpace(first.Name) == "" {
			// The protocol allows no blank name.
			first.Name = "«" + first.Name + "»"
		}
		symbols = append(symbols, protocol.DocumentSymbol{
			Name: first.Name, Detail: &first.Signature, Kind: kinds[first.Kind].symbol,
			Range:          protocol.Range{Start: name.Start, End: t.endOfLine(max(first.LastLine, first.Place.Line))},
			SelectionRange: name,
			Children:       outline(t, definitions[1:end]),
		})
		definitions = definitions[end:]
	}
	return symbols
}

// members are what a definition may hold. The functions are a class's methods and a function's loops.
var members = map[stage1.Kind][]stage1.Kind{
	stage1.KindType:     {stage1.KindVariant, stage1.KindField, stage1.KindFunction},
	stage1.KindVariant:  {stage1.KindField},
	stage1.KindFunction: {stage1.KindFunction},
}

func isPartOf(part, whole stage1.Definition) bool {
	return slices.Contains(members[whole.Kind], part.Kind) && part.Place.Line <= whole.LastLine
}

func (s *server) codeLens(_ *glsp.Context, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	d, index, err := s.indexed(params.TextDocument)
	if err != nil {
		return nil, err
	}
	lenses := []protocol.CodeLens{}
	for _, note := range index.Guards {
		lens := protocol.CodeLens{Range: d.text.rangeOf(note.Place.Span), Command: &protocol.Command{Title: note.Text}}
		lenses = append(lenses, lens)
	}
	return lenses, nil
}
