//go:build unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

const editedLines = 2000

var (
	declaration = regexp.MustCompile(`(?m)^(?:total function|function|record|type|  variant) («[^»]+)»(?:$| [^{])`)
	firstRecord = regexp.MustCompile(`(?m)^record `)
)

type fields = map[string]any

// editor times edits to a long file, and to a short one that imports the whole compiler.
func (b bench) editor(scratch string) error {
	text, err := largeSource()
	if err != nil {
		return err
	}
	title := fmt.Sprintf("%d lines", strings.Count(text, "\n"))
	if err := b.edits(title, filepath.Join(scratch, "large.flang"), text); err != nil {
		return err
	}
	path, err := filepath.Abs(compilerEntry)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	defer fmt.Println()
	return b.edits(compilerEntry, path, string(data))
}

// edits times the language server from an edit to its diagnostics, and then to the code lenses, which need the index.
func (b bench) edits(title, path, text string) error {
	server := exec.Command(b.Flang, "lsp", "--stdio")
	in, inErr := server.StdinPipe()
	out, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		return err
	}
	published := make(chan json.RawMessage, 1)
	receive := func(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
		published <- *request.Params
		return nil, nil
	}
	ctx := context.Background()
	stream := jsonrpc2.NewBufferedStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}, jsonrpc2.VSCodeObjectCodec{})
	connection := jsonrpc2.NewConn(ctx, stream, jsonrpc2.HandlerWithError(receive))
	defer connection.Close()
	if err := connection.Call(ctx, "initialize", fields{"capabilities": fields{}}, nil); err != nil {
		return err
	}
	var checks, lenses []measurement
	method := "textDocument/didOpen"
	for version := range checkRounds + 1 {
		edited := fmt.Sprintf("%s\ntotal function «Edit» returns number\n  %d\n", text, version)
		document := fields{"uri": "file://" + path, "version": version}
		params := fields{"textDocument": document, "contentChanges": []fields{{"text": edited}}}
		if version == 0 {
			document["text"] = edited
		}
		start := time.Now()
		if err := connection.Notify(ctx, method, params); err != nil {
			return err
		}
		select {
		case news := <-published:
			if !strings.Contains(string(news), `"diagnostics":[]`) {
				return fmt.Errorf("the edited file has mistakes: %.500s", news)
			}
		case <-connection.DisconnectNotify():
			return errors.New("the server has gone")
		}
		checked := time.Now()
		if err := connection.Call(ctx, "textDocument/codeLens", fields{"textDocument": document}, nil); err != nil {
			return err
		}
		if version > 0 {
			checks = append(checks, measurement{seconds: checked.Sub(start).Seconds()})
			lenses = append(lenses, measurement{seconds: time.Since(checked).Seconds()})
		}
		method = "textDocument/didChange"
	}
	fmt.Printf("an edit to %s: diagnostics in %.0f ms (the goal is under 200), code lenses in %.0f ms more\n",
		title, 1000*median(checks).seconds, 1000*median(lenses).seconds)
	if err := errors.Join(connection.Call(ctx, "shutdown", nil, nil), connection.Notify(ctx, "exit", nil)); err != nil {
		return err
	}
	<-connection.DisconnectNotify()
	return server.Wait()
}

// largeSource repeats the declarations of the everyday program, under new names.
func largeSource() (string, error) {
	data, err := os.ReadFile(everydaySource)
	if err != nil {
		return "", err
	}
	text := string(data)
	body := text[firstRecord.FindStringIndex(text)[0]:]
	for n := 2; strings.Count(text, "\n") < editedLines; n++ {
		var renames []string
		for _, match := range declaration.FindAllStringSubmatch(body, -1) {
			// A qualified name is the library's.
			name := match[1] + "»"
			renames = append(renames, "::"+name, "::"+name, name, fmt.Sprintf("%s %d»", match[1], n))
		}
		text += "\n" + strings.NewReplacer(renames...).Replace(body)
	}
	return text, nil
}
