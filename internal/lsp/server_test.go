package lsp

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"flang/base/runner"
	"flang/base/source"
	"flang/internal/vm"
)

// client writes bytes as they are given, so that it can be as faulty as an editor may be.
type client struct {
	*testing.T
	out   io.Writer
	inbox chan message
}

type message struct {
	ID     any
	Method string
	Params any
	Result any
	Error  *jsonrpc2.Error
}

func framed(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func connect(t *testing.T, watching string, target runner.Target) client {
	requests, out := io.Pipe()
	in, replies := io.Pipe()
	c := client{t, out, make(chan message, 100)}
	go func() { replies.CloseWithError(Serve(requests, replies, "test", target)); requests.Close() }()
	go func() {
		defer close(c.inbox)
		for reader := bufio.NewReader(in); ; {
			var m message
			if (jsonrpc2.VSCodeObjectCodec{}).ReadObject(reader, &m) != nil {
				return
			}
			c.inbox <- m
		}
	}()
	t.Cleanup(func() { out.Close() })
	c.send(`{"id":1,"method":"initialize","params":{"capabilities":{"workspace":{"didChangeWatchedFiles":{%s}}}}}`,
		watching)
	c.next()
	c.send(`{"method":"initialized","params":{}}`)
	return c
}

func (c client) write(text string) {
	if _, err := io.WriteString(c.out, text); err != nil {
		c.Fatal("the server has ended: ", err)
	}
}

func (c client) send(format string, args ...any) { c.write(framed(fmt.Sprintf(format, args...))) }

func (c client) next() message {
	m, ok := <-c.inbox
	if !ok {
		c.Fatal("the server has ended")
	}
	return m
}

func (c client) expect(method, part string) {
	c.Helper()
	if m := c.next(); m.Method != method || !strings.Contains(fmt.Sprint(m.Params), part) {
		c.Fatalf("got %+v, want %s with %q", m, method, part)
	}
}

func (c client) open(path, text string) {
	c.send(`{"method":"textDocument/didOpen","params":{"textDocument":{"uri":%q,"version":1,"text":%q}}}`,
		fileURI(path), text)
}

func (c client) stillAnswers() {
	c.Helper()
	c.send(`{"id":"last","method":"shutdown"}`)
	if m := c.next(); m.ID != "last" || m.Error != nil {
		c.Errorf("the next request gets %+v", m)
	}
}

const publish = "textDocument/publishDiagnostics"

func TestAFaultyMessageGetsAnErrorAndTheNextAnAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		sent string
		id   any
		code int64
	}{
		"cut JSON":        {framed(`{"id":5,"method":`), nil, jsonrpc2.CodeParseError},
		"no body":         {framed(""), nil, jsonrpc2.CodeParseError},
		"no method":       {framed(`{"id":5}`), 5.0, jsonrpc2.CodeInvalidRequest},
		"an odd id":       {framed(`{"id":{},"method":"shutdown"}`), nil, jsonrpc2.CodeInvalidRequest},
		"null":            {framed("null"), nil, jsonrpc2.CodeInvalidRequest},
		"a batch":         {framed(`[{"id":5,"method":"shutdown"}]`), nil, jsonrpc2.CodeInvalidRequest},
		"no length":       {"Content-Type: text\r\n\r\n{\"a\":1}", nil, jsonrpc2.CodeParseError},
		"a word":          {"Content-Length: two\r\n\r\n{}", nil, jsonrpc2.CodeParseError},
		"a negative":      {"Content-Length: -2\r\n\r\n{}", nil, jsonrpc2.CodeParseError},
		"a huge length":   {"Content-Length: 99999999999\r\n\r\n{}", nil, jsonrpc2.CodeParseError},
		"a short length":  {"content-length:3\n\n{\"a\":1}", nil, jsonrpc2.CodeParseError},
		"wrong params":    {framed(`{"id":5,"method":"textDocument/hover","params":[1]}`), 5.0, jsonrpc2.CodeInvalidParams},
		"no params":       {framed(`{"id":5,"method":"textDocument/hover"}`), 5.0, jsonrpc2.CodeInvalidParams},
		"no such content": {framed(`{"id":5,"method":"textDocument/hover","params":null}`), 5.0, jsonrpc2.CodeInternalError},
	} {
		t.Run(name, func(t *testing.T) {
			editor := connect(t, "", vm.Target{})
			editor.write(c.sent)
			if m := editor.next(); m.ID != c.id || m.Error == nil || m.Error.Code != c.code {
				t.Errorf("got %+v, want the error %d for the id %v", m, c.code, c.id)
			}
			editor.stillAnswers()
		})
	}
}

const falsePromise = "total function «Next» accepts n: nat returns number\n" +
	"  ensures «small» result is at most 7\n  n plus 1\n"

func TestAFalsePromiseIsAWarning(t *testing.T) {
	editor := connect(t, "", vm.Target{})
	editor.open(filepath.Join(t.TempDir(), "m.flang"), falsePromise)
	editor.expect(publish, `FLANG_REFUTED message:«small» of «Next» is false for {"n": 7}`)
}

func TestAStatementIsFalseOrShowsItsStuckCase(t *testing.T) {
	const statement = "statement «s»\n  for all n: nat such that n is at least 2\n  claim n times n is not equal to %d\n"
	editor := connect(t, "", vm.Target{})
	path := filepath.Join(t.TempDir(), "m.flang")
	editor.open(path, fmt.Sprintf(statement, 9))
	editor.expect(publish, `FLANG_REFUTED message:«s» is false for {"n": 3}`)
	editor.open(path, fmt.Sprintf(statement, 12345*12345))
	const stuck = "left to prove: n times n is not equal to 152399025"
	editor.expect(publish, "no counterexample was found\n  known: n is at least 2\n  "+stuck)
	editor.send(`{"id":2,"method":"textDocument/hover","params":{"textDocument":{"uri":%q},`+
		`"position":{"line":0,"character":11}}}`, fileURI(path))
	if hover := fmt.Sprint(editor.next().Result); !strings.Contains(hover, stuck) {
		t.Errorf("the hover is %s", hover)
	}
}

func TestAStuckCaseHasTheKeywordsOfItsFile(t *testing.T) {
	editor := connect(t, "", vm.Target{})
	editor.open(filepath.Join(t.TempDir(), "m.flang"),
		"утверждение «у»\n  для всех н: нат таких что н не меньше 2\n  утверждаем н умножить на н не равно 152399025\n")
	editor.expect(publish, "known: н не меньше 2\n  left to prove: н умножить на н не равно 152399025")
}

type panicking struct{}

func (panicking) Exchange([]source.File, [][]byte) ([][]byte, error) { panic("a broken invariant") }

func TestAPanicInACheckIsADiagnostic(t *testing.T) {
	editor := connect(t, "", panicking{})
	editor.open(filepath.Join(t.TempDir(), "m.flang"), falsePromise)
	editor.expect(publish, "a broken invariant")
	editor.stillAnswers()
}

func TestImportsOnDiskAreWatched(t *testing.T) {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	save := func(name string) {
		text := "module «Lib»\ntotal function «" + name + "» returns number\n  1\n"
		if err := os.WriteFile(filepath.Join(folder, "lib.flang"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	save("One")
	editor := connect(t, `"dynamicRegistration":true,"relativePatternSupport":true`, vm.Target{})
	editor.expect("client/registerCapability", "**/*{.flang,")
	editor.open(filepath.Join(folder, "app", "main.flang"),
		"module «Main»\n  uses «Lib» from \"../lib.flang\"\ntotal function «Two» returns number\n  «One» plus 1\n")
	editor.expect(publish, "diagnostics:[]")
	editor.expect("client/registerCapability", "baseUri:"+fileURI(folder)+" ")
	editor.expect("client/registerCapability", "baseUri:"+fileURI(folder)+"/app ")
	save("Uno")
	editor.send(`{"method":"workspace/didChangeWatchedFiles","params":{"changes":[]}}`)
	editor.expect(publish, "FLANG_UNKNOWN_NAME")
	editor.stillAnswers()
}
