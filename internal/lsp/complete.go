package lsp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"flang/stage1"
)

// unfinishedName is what a completion replaces: a prefix, then a word or an open guillemet.
var unfinishedName = regexp.MustCompile(`([\pL\pM\pN_-]+::?)?(«[^«»]*|[\pL\pM\pN_-]*)$`)

var withoutGuillemets = strings.NewReplacer("«", "", "»", "")

func (s *server) completion(_ *glsp.Context, params *protocol.CompletionParams) (any, error) {
	d, index, err := s.indexed(params.TextDocument)
	if err != nil {
		return nil, err
	}
	before, after := d.text.around(params.Position)
	parts := unfinishedName.FindStringSubmatch(before)
	prefix, name := parts[1], parts[2]
	items := []protocol.CompletionItem{}
	if prefix != "" && !strings.HasSuffix(prefix, "::") {
		// A single colon ends the name of a parameter or a field, and no one wants a list at once.
		if prefix = ""; name == "" {
			return items, nil
		}
	}
	isQuoted := strings.HasPrefix(name, "«")
	cursor := protocol.Position{Line: params.Position.Line, Character: units(before)}
	replaced := protocol.Range{Start: cursor, End: cursor}
	replaced.Start.Character -= units(prefix + name)
	if isQuoted && strings.HasPrefix(after, "»") {
		replaced.End.Character++
	}
	seen := map[string]bool{}
	for _, item := range candidates(index, int(params.Position.Line)+1) {
		if seen[item.Label] || !strings.HasPrefix(item.Label, prefix) || isQuoted && !strings.Contains(item.Label, "«") {
			continue
		}
		seen[item.Label] = true
		item.TextEdit = protocol.TextEdit{Range: replaced, NewText: item.Label}
		if !isQuoted {
			item.FilterText = new(withoutGuillemets.Replace(item.Label))
		}
		items = append(items, item)
	}
	return items, nil
}

// candidates are the locals bound above a line in its function, the latest first, then the offers.
func candidates(index *stage1.Index, line int) []protocol.CompletionItem {
	var items []protocol.CompletionItem
	add := func(label string, definition stage1.Definition) {
		kind := kinds[definition.Kind].completion
		items = append(items, protocol.CompletionItem{Label: label, Kind: &kind, Detail: &definition.Signature})
	}
	defined := map[stage1.Place]stage1.Definition{}
	for _, definition := range slices.Backward(index.Definitions) {
		defined[definition.Place] = definition
		if definition.Kind == stage1.KindLocal && definition.Place.Line <= line && line <= definition.LastLine {
			add(definition.Name, definition)
		}
	}
	for _, offer := range index.Offers {
		if offer.Target == nil {
			items = append(items, protocol.CompletionItem{Label: offer.Text, Kind: new(protocol.CompletionItemKindKeyword)})
		} else {
			add(offer.Text, defined[*offer.Target])
		}
	}
	return items
}
