package lsp

import (
	"context"
	"encoding/json"
	"strings"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"flang/base/source"
)

// watcher asks the client to report changes to sources on disk, as far as the client is able to.
type watcher struct {
	mutex sync.Mutex
	able  watchAbilities
	// asked has the id of each registration.
	asked map[string]bool
}

// watchAbilities are those of version 3.17 of the protocol, which the library does not have.
type watchAbilities struct {
	DynamicRegistration, RelativePatternSupport bool
}

// learn takes the parameters of initialize.
func (w *watcher) learn(params json.RawMessage) error {
	var client struct {
		Capabilities struct {
			Workspace struct{ DidChangeWatchedFiles watchAbilities }
		}
	}
	err := json.Unmarshal(params, &client)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.able, w.asked = client.Capabilities.Workspace.DidChangeWatchedFiles, map[string]bool{}
	return err
}

func anySource() string { return "*{" + strings.Join(source.Endings(), ",") + "}" }

func (w *watcher) watchWorkspace(connection *jsonrpc2.Conn) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.register(connection, "workspace", "**/"+anySource())
}

// watchFolders covers the imports that lie outside the client's workspace.
func (w *watcher) watchFolders(connection *jsonrpc2.Conn, folders []string) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if !w.able.RelativePatternSupport {
		return nil
	}
	for _, folder := range folders {
		uri := fileURI(folder)
		if err := w.register(connection, uri, map[string]string{"baseUri": uri, "pattern": anySource()}); err != nil {
			return err
		}
	}
	return nil
}

// register does not wait for the reply, which comes through the goroutine that handles requests.
func (w *watcher) register(connection *jsonrpc2.Conn, id string, pattern any) error {
	if !w.able.DynamicRegistration || w.asked[id] {
		return nil
	}
	w.asked[id] = true
	registration := protocol.Registration{
		ID: id, Method: string(protocol.MethodWorkspaceDidChangeWatchedFiles),
		RegisterOptions: map[string]any{"watchers": []any{map[string]any{"globPattern": pattern}}},
	}
	params := protocol.RegistrationParams{Registrations: []protocol.Registration{registration}}
	_, err := connection.DispatchCall(context.Background(), string(protocol.ServerClientRegisterCapability), params)
	return err
}
