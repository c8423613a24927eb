// Package lsp speaks the Language Server Protocol. What a name means comes from the compiler's
// index; this package keeps the open texts, looks places up and converts positions.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"flang/base/runner"
	"flang/stage1"
)

const codeNotInitialized = -32002

// server answers requests one at a time, while a second goroutine publishes diagnostics.
type server struct {
	version string
	vm      runner.Target
	handler protocol.Handler
	library library
	// edited wakes the publisher.
	edited     chan struct{}
	isShutDown bool
	watcher    watcher
	// memory outlives the workspaces. The compiler trusts of it only what their texts bear out.
	memory stage1.Memory

	// mutex guards the field below it. A workspace's texts never change: an edit makes a new one.
	mutex   sync.Mutex
	current *workspace
}

// Serve talks to one client until it exits or hangs up. It is an error to do so with no shutdown.
// The VM looks for counterexamples to promises.
func Serve(in io.Reader, out io.Writer, version string, vm runner.Target) error {
	s := &server{version: version, vm: vm, edited: make(chan struct{}, 1)}
	defer s.library.remove()
	if err := s.replace(nil); err != nil {
		return err
	}
	s.handler = protocol.Handler{
		Initialize:                     s.initialize,
		Shutdown:                       func(*glsp.Context) error { s.isShutDown = true; return nil },
		TextDocumentDidOpen:            s.didOpen,
		TextDocumentDidChange:          s.didChange,
		TextDocumentDidClose:           s.didClose,
		TextDocumentDidSave:            s.didSave,
		WorkspaceDidChangeWatchedFiles: s.didChangeFiles,
		TextDocumentHover:              s.hover,
		TextDocumentDefinition:         s.definition,
		TextDocumentReferences:         s.references,
		TextDocumentDocumentSymbol:     s.symbols,
		TextDocumentCompletion:         s.completion,
		TextDocumentCodeLens:           s.codeLens,
		TextDocumentFormatting:         s.formatting,
	}
	handler := jsonrpc2.HandlerWithError(s.handle).SuppressErrClosed()
	connection := jsonrpc2.NewConn(context.Background(), newStream(in, out), handler)
	go s.publish(connection)
	<-connection.DisconnectNotify()
	if !s.isShutDown {
		return errors.New("the client left without asking for a shutdown")
	}
	return nil
}

func (s *server) handle(_ context.Context, connection *jsonrpc2.Conn, request *jsonrpc2.Request) (_ any, err error) {
	defer survive(&err)
	switch {
	case request.Method == protocol.MethodExit:
		return nil, connection.Close()
	case request.Notif && (s.isShutDown || !s.handler.IsInitialized()):
		return nil, nil
	case s.isShutDown:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server is shut down"}
	case !s.handler.IsInitialized() && request.Method != protocol.MethodInitialize:
		return nil, &jsonrpc2.Error{Code: codeNotInitialized, Message: "the server is not initialized"}
	case s.handler.IsInitialized() && request.Method == protocol.MethodInitialize:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server is already initialized"}
	}
	if request.Method == protocol.MethodInitialized {
		return nil, s.watcher.watchWorkspace(connection)
	}
	call := glsp.Context{Method: request.Method}
	if request.Params != nil {
		call.Params = *request.Params
	}
	result, isKnown, isWellFormed, err := s.handler.Handle(&call)
	switch {
	case !isKnown && request.Notif:
		return nil, nil
	case !isKnown:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: request.Method + " is not supported"}
	case !isWellFormed:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: fmt.Sprint(err)}
	case err != nil:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: err.Error()}
	}
	return result, nil
}

// survive is deferred, and turns a panic into an error. No workspace is ever left half changed.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: fmt.Sprint("FLANG_INTERNAL: ", cause)}
	}
}

func (s *server) initialize(call *glsp.Context, _ *protocol.InitializeParams) (any, error) {
	if err := s.watcher.learn(call.Params); err != nil {
		return nil, err
	}
	capabilities := s.handler.CreateServerCapabilities()
	capabilities.CompletionProvider.TriggerCharacters = []string{"«", ":"}
	info := protocol.InitializeResultServerInfo{Name: "flang", Version: &s.version}
	return protocol.InitializeResult{Capabilities: capabilities, ServerInfo: &info}, nil
}
