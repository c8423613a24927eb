package lsp

import (
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"flang/base/diagnostic"
	"flang/stage1"
)

// formatting leaves alone a text that does not parse, whose diagnostics already say why.
func (s *server) formatting(_ *glsp.Context, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	d, err := s.workspace().document(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	formatted, found, err := stage1.Format(d.name, d.text.content)
	if err != nil || diagnostic.HasErrors(found) || formatted == d.text.content {
		return []protocol.TextEdit{}, err
	}
	whole := protocol.Range{End: d.text.endOfLine(len(d.text.breaks) + 1)}
	return []protocol.TextEdit{{Range: whole, NewText: formatted}}, nil
}
