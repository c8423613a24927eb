package lsp

import (
	"context"
	"fmt"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"flang/base/diagnostic"
	"flang/stage1"
)

// publish checks every open document after each edit, since any may import the edited one. Edits
// that arrive during a check are taken together, so fast typing builds no queue.
func (s *server) publish(connection *jsonrpc2.Conn) {
	send := func(params protocol.PublishDiagnosticsParams) {
		// Sending fails only on a closed connection, which also ends the loop below.
		_ = connection.Notify(context.Background(), protocol.ServerTextDocumentPublishDiagnostics, params)
	}
	shown := map[string]bool{}
	for {
		select {
		case <-connection.DisconnectNotify():
			return
		case <-s.edited:
		}
		w := s.workspace()
		for uri := range shown {
			if _, err := w.document(uri); err != nil {
				delete(shown, uri)
				send(protocol.PublishDiagnosticsParams{URI: uri, Diagnostics: []protocol.Diagnostic{}})
			}
		}
		for _, d := range w.documents {
			if s.workspace() != w {
				break
			}
			shown[d.uri] = true
			send(protocol.PublishDiagnosticsParams{URI: d.uri, Version: new(uint32(d.version)), Diagnostics: s.check(w, d)})
		}
		_ = s.watcher.watchFolders(connection, w.disk.Folders()) // As for send.
	}
}

// check shows an error of an imported file on the first line, and leaves its warnings to that file.
func (s *server) check(w *workspace, d document) []protocol.Diagnostic {
	top := protocol.Range{End: d.text.endOfLine(1)}
	found, err := s.diagnose(w.input(d.name))
	if err != nil {
		failure := diagnostic.Diagnostic{Code: "FLANG_INTERNAL", Severity: diagnostic.Error, Message: err.Error()}
		return []protocol.Diagnostic{convertDiagnostic(failure, top)}
	}
	all := []protocol.Diagnostic{}
	for _, one := range found {
		if one.File == d.name {
			all = append(all, convertDiagnostic(one, d.text.rangeOf(one.Span)))
		} else if one.Severity == diagnostic.Error {
			imported := convertDiagnostic(one, top)
			imported.Message = fmt.Sprintf("in %s:%d: %s", one.File, one.Span.Line, imported.Message)
			if uri, err := s.uriOf(w, one.File); err == nil {
				at := protocol.Location{URI: uri, Range: newText(w.disk.Text(one.File)).rangeOf(one.Span)}
				imported.RelatedInformation = []protocol.DiagnosticRelatedInformation{{Location: at, Message: one.Message}}
			}
			all = append(all, imported)
		}
	}
	return all
}

func (s *server) diagnose(input stage1.Input) (_ []diagnostic.Diagnostic, err error) {
	defer survive(&err)
	return stage1.CheckAndRefute(input, s.vm)
}

func convertDiagnostic(d diagnostic.Diagnostic, at protocol.Range) protocol.Diagnostic {
	severity := protocol.DiagnosticSeverityError
	if d.Severity == diagnostic.Warning {
		severity = protocol.DiagnosticSeverityWarning
	}
	if d.Hint != "" {
		d.Message += "\nhint: " + d.Hint
	}
	return protocol.Diagnostic{
		Range: at, Severity: &severity, Source: new("flang"),
		Code: &protocol.IntegerOrString{Value: d.Code}, Message: d.Message,
	}
}
