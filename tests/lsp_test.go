package tests

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"flang/internal/cli"
)

const editorFolder = "tests/testdata/editor/"

// editor is a client at the other end of the pipes of `flang lsp`.
type editor struct {
	*testing.T
	connection *jsonrpc2.Conn
	published  chan published
	texts      map[string]string
	version    int
}

type published struct {
	URI         string
	Version     int
	Diagnostics []struct {
		Code, Message string
		Range         protocol.Range
	}
}

type fields = map[string]any

func startEditor(t *testing.T) *editor {
	t.Parallel()
	ours, theirs := net.Pipe()
	exited := make(chan int, 1)
	go func() { exited <- cli.Run([]string{"lsp", "--stdio"}, theirs, theirs, io.Discard) }()
	e := &editor{T: t, published: make(chan published, 1000), texts: map[string]string{}}
	receive := func(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
		var news published
		err := json.Unmarshal(*request.Params, &news)
		e.published <- news
		return nil, err
	}
	stream := jsonrpc2.NewBufferedStream(ours, jsonrpc2.VSCodeObjectCodec{})
	e.connection = jsonrpc2.NewConn(context.Background(), stream, jsonrpc2.HandlerWithError(receive))
	e.call("initialize", fields{"capabilities": fields{}}, nil)
	t.Cleanup(func() {
		defer e.connection.Close()
		e.call("shutdown", nil, nil)
		e.notify("exit", nil)
		if code := <-exited; code != 0 {
			t.Errorf("the server exits with %d", code)
		}
	})
	return e
}

func (e *editor) call(method string, params, result any) {
	e.Helper()
	if err := e.connection.Call(context.Background(), method, params, result); err != nil {
		e.Fatal(method, ": ", err)
	}
}

func (e *editor) notify(method string, params any) {
	if err := e.connection.Notify(context.Background(), method, params); err != nil {
		e.Fatal(method, ": ", err)
	}
}

func (e *editor) uri(name string) string {
	if !filepath.IsAbs(name) {
		name = editorFolder + name
	}
	absolute, err := filepath.Abs(name)
	if err != nil {
		e.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: absolute}).String()
}

func (e *editor) open(name, text string) {
	e.version++
	e.texts[name] = text
	document := fields{"uri": e.uri(name), "version": e.version, "text": text}
	e.notify("textDocument/didOpen", fields{"textDocument": document})
}

// at points at the first place where a text stands.
func (e *editor) at(name, text string) fields {
	e.Helper()
	before, _, ok := strings.Cut(e.texts[name], text)
	if !ok {
		e.Fatalf("%s has no %q", name, text)
	}
	line := before[strings.LastIndex(before, "\n")+1:]
	position := fields{"line": strings.Count(before, "\n"), "character": len(utf16.Encode([]rune(line)))}
	return fields{"textDocument": fields{"uri": e.uri(name)}, "position": position, "context": fields{}}
}

func (e *editor) replace(name, old, with string) {
	start := e.at(name, old)["position"].(fields)
	end := fields{"line": start["line"], "character": start["character"].(int) + len(utf16.Encode([]rune(old)))}
	e.version++
	e.texts[name] = strings.Replace(e.texts[name], old, with, 1)
	e.notify("textDocument/didChange", fields{
		"textDocument":   fields{"uri": e.uri(name), "version": e.version},
		"contentChanges": []fields{{"range": fields{"start": start, "end": end}, "text": with}},
	})
}

// diagnostics waits for those of a document at a version, and gives each as its code and range.
func (e *editor) diagnostics(name string, version int) (found []string) {
	for {
		if news := <-e.published; news.URI == e.uri(name) && news.Version == version {
			for _, d := range news.Diagnostics {
				found = append(found, d.Code+" "+showRange(d.Range))
			}
			return found
		}
	}
}

func showRange(r protocol.Range) string {
	return fmt.Sprintf("%d:%d-%d", r.Start.Line, r.Start.Character, r.End.Character)
}

func (e *editor) locations(method, name, text string) (found []string) {
	var all []protocol.Location
	e.call("textDocument/"+method, e.at(name, text), &all)
	for _, one := range all {
		found = append(found, path.Base(one.URI)+" "+showRange(one.Range))
	}
	return found
}

// hovers checks how the hover on each text begins.
func (e *editor) hovers(name string, wanted map[string]string) {
	e.Helper()
	for text, want := range wanted {
		var hover struct{ Contents protocol.MarkupContent }
		if e.call("textDocument/hover", e.at(name, text), &hover); !strings.HasPrefix(hover.Contents.Value, want) {
			e.Errorf("on %s: got %q, want %q", text, hover.Contents.Value, want)
		}
	}
}

func (e *editor) expect(got []string, want ...string) {
	e.Helper()
	if !slices.Equal(got, want) {
		e.Errorf("got %q, want %q", got, want)
	}
}

func TestEditorDiagnostics(t *testing.T) {
	e := startEditor(t)
	e.open("main.flang", "\ufeff"+strings.ReplaceAll(read(t, editorFolder+"main.flang"), "\n", "\r\n"))
	e.expect(e.diagnostics("main.flang", 1))
	e.replace("main.flang", "box]", "bax]")
	e.expect(e.diagnostics("main.flang", 2), "FLANG_UNKNOWN_NAME 7:33-36")
	e.replace("main.flang", "bax]", "box]")
	e.expect(e.diagnostics("main.flang", 3))

	// An import is read from the editor while it is open, and then from the disk again.
	e.open("shapes.flang", strings.Replace(read(t, editorFolder+"shapes.flang"), "head box.labels", "1", 1))
	e.expect(e.diagnostics("main.flang", 3), "FLANG_TYPE 0:0-15")
	e.notify("textDocument/didClose", e.at("shapes.flang", ""))
	e.expect(e.diagnostics("shapes.flang", 0))
	e.expect(e.diagnostics("main.flang", 3))
}

func TestEditorNavigation(t *testing.T) {
	e := startEditor(t)
	e.open("main.flang", read(t, editorFolder+"main.flang"))
	e.expect(e.locations("definition", "main.flang", "«First label»"), "shapes.flang 8:15-28")
	e.expect(e.locations("definition", "main.flang", "box]"), "main.flang 5:10-13")
	e.expect(e.locations("definition", "main.flang", "«Shapes»"), "shapes.flang 1:7-15")
	e.expect(e.locations("references", "main.flang", "«Box»"),
		"main.flang 5:15-20", "shapes.flang 9:15-20", "shapes.flang 14:15-20")
	e.open("shapes.flang", read(t, editorFolder+"shapes.flang"))
	e.expect(e.locations("references", "shapes.flang", "labels:"), "shapes.flang 11:11-17", "shapes.flang 16:44-50")

	var bundled []protocol.Location
	e.call("textDocument/definition", e.at("shapes.flang", "«Reverse»"), &bundled)
	lines := strings.Split(read(t, strings.TrimPrefix(bundled[0].URI, "file://")), "\n")
	if line := lines[bundled[0].Range.Start.Line]; !strings.Contains(line, "function «Reverse»") {
		t.Errorf("«Reverse» leads to %q", line)
	}

	e.replace("main.flang", "returns string", "returns boolean")
	e.expect(e.locations("definition", "main.flang", "box]"), "main.flang 5:10-13")
}

func TestEditorDescriptions(t *testing.T) {
	e := startEditor(t)
	e.open("shapes.flang", read(t, editorFolder+"shapes.flang"))
	e.hovers("shapes.flang", map[string]string{
		"«First label»": "«First label»(box: «Box») → string\ntotal, carrier: composition\nsteps: ",
		"head box":      "head guarded (",
		"head turned":   "head proved (",
		"turned equals": "turned: list string",
		"turned then":   "turned: list string",
		"«Box»":         "«Box» {side: number, labels: list string}",
	})
	var lenses []protocol.CodeLens
	var titles []string
	e.call("textDocument/codeLens", e.at("shapes.flang", ""), &lenses)
	for _, lens := range lenses {
		titles = append(titles, lens.Command.Title)
	}
	e.expect(titles, "1 guard, no sites proved", "no guards, 1 site proved")

	var symbols []protocol.DocumentSymbol
	var names []string
	e.call("textDocument/documentSymbol", e.at("shapes.flang", ""), &symbols)
	for _, symbol := range symbols {
		names = append(names, fmt.Sprint(symbol.Name, " ", len(symbol.Children)))
	}
	e.expect(names, "Shapes 0", "Box 2", "First label 0", "Last label 0")
}

func TestEditorCompletion(t *testing.T) {
	e := startEditor(t)
	offers := func(cursor string) map[string]string {
		var items []struct{ TextEdit protocol.TextEdit }
		e.call("textDocument/completion", e.at("shapes.flang", cursor), &items)
		replaced := map[string]string{}
		for _, item := range items {
			replaced[item.TextEdit.NewText] = showRange(item.TextEdit.Range)
		}
		return replaced
	}
	e.open("shapes.flang", read(t, editorFolder+"shapes.flang"))
	found := offers("ned then")
	e.expect([]string{found["turned"], found["«Box»"], found["match"]}, "17:11-14", "17:11-14", "17:11-14")
	e.expect([]string{offers("box.labels")["turned"]}, "")
	e.replace("shapes.flang", "«Reverse» of box.labels", "«Rev")
	found = offers("\n  if empty")
	e.expect([]string{found["lists::«Reverse»"], found["«Box»"]}, "16:20-31", "")
}

// The names that loops and classes stand for are not shown.
func TestEditorOnLoopsAndClasses(t *testing.T) {
	e := startEditor(t)
	e.open("sugar.flang", read(t, editorFolder+"sugar.flang"))
	var symbols []protocol.DocumentSymbol
	var outline func([]protocol.DocumentSymbol) []string
	outline = func(symbols []protocol.DocumentSymbol) (names []string) {
		for _, one := range symbols {
			names = append(names, fmt.Sprint(one.Name, " ", one.Range.End.Line, outline(one.Children)))
		}
		return names
	}
	e.call("textDocument/documentSymbol", e.at("sugar.flang", ""), &symbols)
	e.expect(outline(symbols), "Row 13 [cells 2 [] Row: Size 8 [] Row: First 13 [Find 13 []]]",
		"Sized 18 [Sized: Size 16 [] Sized: Is empty 18 []]", "Blank 21 []")
	e.hovers("sugar.flang", map[string]string{
		"«Row» returns": "«Row» {cells: list number}", "«Sized»": "«Sized»: «Row»", "this": "this: «Sized»",
		"«Find»": "«Find»(", "size: ": "size: number",
	})
	e.expect(e.locations("definition", "sugar.flang", "«Find»"), "sugar.flang 10:9-15")
	e.expect(e.locations("definition", "sugar.flang", "«Row: Is empty»"), "sugar.flang 17:9-19")
	e.expect(e.locations("references", "sugar.flang", "cells:"), "sugar.flang 5:25-30", "sugar.flang 11:33-38")
	var items []struct{ Label string }
	e.call("textDocument/completion", e.at("sugar.flang", "continue"), &items)
	if all := fmt.Sprint(items); strings.Contains(all, "—") || !strings.Contains(all, "{keeping}") {
		t.Errorf("it offers %s", all)
	}
}

// State parameters and anonymous functions are shown as they are written, and not as they are expanded.
func TestEditorOnStateAndAnonymousFunctions(t *testing.T) {
	e := startEditor(t)
	e.open("state.flang", read(t, editorFolder+"state.flang"))
	e.expect(e.diagnostics("state.flang", 1))
	e.hovers("state.flang", map[string]string{
		"«Next»":         "«Next»(!counter: number, prefix: string) → string\n",
		"«Next» of":      "«Next»(!counter: number, prefix: string) → string\n",
		"counter: ":      "!counter: number",
		"counter equals": "!counter: number",
		"label\n\n":      "label: string",
		"issued and":     "issued: number",
		"word →":         "word: string",
		"word begins":    "word: string",
		"unread →":       "unread: string",
	})
	e.expect(e.locations("references", "state.flang", "counter: "),
		"state.flang 6:24-31", "state.flang 6:39-46", "state.flang 7:7-14", "state.flang 7:22-29", "state.flang 8:29-36")
	e.expect(e.locations("definition", "state.flang", "issued and"), "state.flang 12:6-12")
	e.expect(e.locations("references", "state.flang", "issued equals"), "state.flang 13:54-60", "state.flang 14:15-21")
	e.expect(e.locations("definition", "state.flang", "word begins"), "state.flang 17:38-42")
	e.expect(e.locations("references", "state.flang", "word →"), "state.flang 17:45-49")
	e.expect(e.locations("definition", "state.flang", "start)"), "state.flang 16:53-58")

	var items []protocol.CompletionItem
	var locals []string
	e.call("textDocument/completion", e.at("state.flang", "add (to text"), &items)
	for _, item := range items {
		if *item.Kind == protocol.CompletionItemKindVariable {
			locals = append(locals, item.Label)
		}
	}
	e.expect(locals, "tickets", "guest", "issued", "guests")
}

func TestEditorFindsImportsThatWereNeverSaved(t *testing.T) {
	e := startEditor(t)
	folder := filepath.Join(t.TempDir(), "a 100% link")
	must(t, os.Symlink(t.TempDir(), folder))
	main, text := filepath.Join(folder, "main.flang"), "module «Main»\n  uses «One»\n  uses «Two» from \"two.flang\"\n"
	must(t, os.WriteFile(main, []byte(text), 0o644))
	e.open(filepath.Join(folder, "one.flang"), "module «One»\n")
	e.open(filepath.Join(folder, "two.flang"), "module «Two»\n")
	e.open(main, text)
	e.expect(e.diagnostics(main, 3))
	e.open("\xff.flang", "module «Odd»\n")
	e.expect(e.diagnostics("\xff.flang", 4))
}

func TestEditorIsInitializedOnce(t *testing.T) {
	err := startEditor(t).connection.Call(context.Background(), "initialize", fields{"capabilities": fields{}}, nil)
	if refusal, ok := err.(*jsonrpc2.Error); !ok || refusal.Code != jsonrpc2.CodeInvalidRequest {
		t.Errorf("got %v", err)
	}
}

func TestEditorFormatting(t *testing.T) {
	e := startEditor(t)
	tidy := read(t, editorFolder+"shapes.flang")
	formatted := func() (texts []string) {
		var edits []protocol.TextEdit
		e.call("textDocument/formatting", e.at("shapes.flang", ""), &edits)
		for _, edit := range edits {
			texts = append(texts, fmt.Sprint(edit.Range), edit.NewText)
		}
		return texts
	}
	e.open("shapes.flang", tidy)
	e.expect(formatted())
	e.replace("shapes.flang", "head box", "head   box")
	e.expect(formatted(), "{{0 0} {18 0}}", tidy)
	e.replace("shapes.flang", "head   box", "head   (box")
	e.expect(formatted())
}

// Whatever has been typed so far, every request has an answer.
func TestEditorOnUnfinishedText(t *testing.T) {
	e := startEditor(t)
	for _, file := range []string{editorFolder + "shapes.flang", editorFolder + "sugar.flang", editorFolder + "state.flang", "tests/conformance/sugar/monad-block.flang"} {
		text := []rune(read(t, file))
		for end := 0; end < len(text); end += len(text) / 6 {
			e.open("new.flang", string(text[:end])+"§")
			for _, method := range []string{"hover", "definition", "references", "completion", "documentSymbol"} {
				e.call("textDocument/"+method, e.at("new.flang", "§"), nil)
			}
			if found := e.diagnostics("new.flang", e.version); strings.Contains(fmt.Sprint(found), "FLANG_INTERNAL") {
				t.Errorf("%s cut at %d: %s", file, end, found)
			}
		}
	}
}

func TestEditorNeovim(t *testing.T) {
	_, missing := exec.LookPath("nvim")
	needs(t, missing)
	t.Parallel()
	home := t.TempDir()
	binary := filepath.Join(home, "flang")
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, binary)
	}
	if err != nil {
		t.Fatal(err)
	}
	got := tool(t, editorFolder, "env", "FLANG_BINARY="+binary, "XDG_CACHE_HOME="+home, "XDG_STATE_HOME="+home,
		"nvim", "--headless", "--clean", "-n", "main.flang", "-c", "luafile client.lua")
	for _, want := range []string{"«First label»(box: «Box») → string\n", "shapes.flang:9\n", "underlined: bax\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("Neovim did not see %q:\n%s", want, got)
		}
	}
}
