//go:build unix

package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"flang/runtime/go/rt"
)

// orderOf takes the names and values of fields by turns.
func orderOf(name string, fields ...any) *rt.Wire {
	order := variant(name)
	for i := 0; i < len(fields); i += 2 {
		value, isWire := fields[i+1].(*rt.Wire)
		if !isWire {
			value = rt.WireFromGo(fields[i+1], 0)
		}
		rt.WireWith(order, fields[i].(string), value)
	}
	return order
}

func answer(ctx context.Context, h *Host, name string, fields ...any) string {
	return string(h.Perform(ctx, orderOf(name, fields...)).AppendPlain(nil))
}

func shell(script string, more ...any) []any {
	return append([]any{"программа", "sh", "аргументы", []any{"-c", script}}, more...)
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// listen makes a host listen on a port that is free.
func listen(t *testing.T, h *Host) (port float64) {
	door, err := h.sockets.listen(h.life, "127.0.0.1:0")
	must(t, err)
	h.sockets.listeners[door.Addr().String()] = door
	return float64(door.Addr().(*net.TCPAddr).Port)
}

// open gives a function that performs an order, and wants a piece of the response's JSON.
func open(t *testing.T, world World) (*Host, func(want, name string, fields ...any)) {
	h, err := New(world)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	return h, func(want, name string, fields ...any) {
		t.Helper()
		if got := answer(t.Context(), h, name, fields...); !strings.Contains(got, want) {
			t.Errorf("%s %v: got %s, want %s", name, fields, got, want)
		}
	}
}

func TestFiles(t *testing.T) {
	outside, folder := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, folder+"/link"); err != nil {
		t.Fatal(err)
	}
	_, expect := open(t, World{Folder: folder, Confined: true})
	expect(`"сколько":2`, "Записать файл", "путь", "я", "содержимое", "ёж")
	expect(`"ёж"`, "Прочитать файл", "путь", folder+"/я")
	expect(`"сколько":1`, "Записать октеты в файл", "путь", "b", "октеты", []any{255.0})
	expect("IO_OCTETS", "Записать октеты в файл", "путь", "b", "октеты", []any{256.0})
	expect("[255]", "Прочитать октеты из файла", "путь", "b")
	expect("IO_NOT_TEXT", "Прочитать файл", "путь", "b")
	expect(`["b","link","я"]`, "Перечислить каталог", "путь", ".")
	expect("Убрано", "Удалить файл", "путь", "b")
	expect("IO_REMOVE", "Удалить файл", "путь", "b")
	expect("IO_PATH", "Прочитать файл", "путь", "")
	expect(`"путь":"t-`, "Завести временный каталог", "образец", "t-")
	for _, path := range []string{"../x", "link/x", outside + "/x", folder + "/../x", folder + "x"} {
		expect("IO_DENIED", "Записать файл", "путь", path, "содержимое", "")
		expect("IO_DENIED", "Удалить файл", "путь", path)
		expect("IO_DENIED", "Завести временный каталог", "образец", path)
	}
}

func TestChildren(t *testing.T) {
	_, expect := open(t, World{Folder: "."})
	expect(`"код":3,"вывод":"a","ошибки":"b\n"`, "Запустить процесс с вводом", shell("cat; echo b >&2; exit 3", "ввод", "a")...)
	expect(`"сигнал":"SIGTERM"`, "Запустить процесс", shell("kill $$")...)
	expect(`"предел":50`, "Запустить процесс с пределом", shell("sleep 60 & wait", "память", 0.0, "срок", 50.0)...)
	expect(`"предел":1,`, "Запустить процесс с пределом", shell("sleep 60", "память", 1.0, "срок", 0.0)...)
	expect(`"вывод":"a\nb\n"`, "Запустить процесс", shell("printf 'b\\na\\n' | (sleep 1.5; sort) &")...)
	expect("IO_SPAWN", "Запустить процесс", "программа", "./absent", "аргументы", []any{})
	_, expect = open(t, World{Folder: ".", Timeout: time.Millisecond})
	expect("IO_TIMEOUT", "Запустить процесс", shell("sleep 60")...)
}

func TestHTTP(t *testing.T) {
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.WriteHeader(http.StatusTeapot)
		fmt.Fprintf(w, "%s %s", r.Method, body)
	})
	plain, secure := httptest.NewServer(echo), httptest.NewTLSServer(echo)
	defer plain.Close()
	defer secure.Close()
	_, expect := open(t, World{})
	for address, want := range map[string]string{
		plain.URL: `"код":418,"тело":"PUT ё"`, secure.URL: "IO_TLS_CERT", "https" + plain.URL[4:]: `IO_TLS"`, "": "IO_NET",
	} {
		expect(want, "Запросить", "способ", "PUT", "адрес", address, "тело", "ё")
	}
}

func TestTCP(t *testing.T) {
	h, expect := open(t, World{CountsFromOne: true})
	port := listen(t, h)
	expect(`"соединение":1`, "Открыть соединение", "адрес", "127.0.0.1", "порт", port)
	expect(`"соединение":2`, "Принять соединение", "порт", port)
	expect("Записано", "Ответить октетами в соединение", "соединение", 1.0, "октеты", []any{97.0, 209.0})
	expect(`"a"`, "Прочитать из соединения", "соединение", 2.0)
	expect("[209]", "Прочитать октеты из соединения", "соединение", 2.0)
	expect("Записано", "Ответить в соединение", "соединение", 2.0, "содержимое", "b")
	expect("IO_NET", "Прочитать из соединения", "соединение", 2.0)
	expect(`"b"`, "Прочитать из соединения", "соединение", 1.0)
	expect(`""`, "Прочитать из соединения", "соединение", 1.0)
}

func TestInputKeepsCharactersWhole(t *testing.T) {
	_, expect := open(t, World{Stdin: iotest.OneByteReader(strings.NewReader("ё😀\xd1"))})
	for _, want := range []string{`"ё"`, `"😀"`, "IO_NOT_TEXT", `""`} {
		expect(want, readInput)
	}
}

func TestAbandonedReadLosesNothing(t *testing.T) {
	in, out := io.Pipe()
	h, expect := open(t, World{Stdin: in})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := h.input.fill(ctx); err == nil {
		t.Fatal("the read outlived its context")
	}
	io.WriteString(out, "late")
	expect(`"late"`, readInput)
}

func TestSmallOrders(t *testing.T) {
	t.Setenv("FLANG_SAMPLE", "x")
	seed := int64(1)
	_, expect := open(t, World{Seed: &seed, Denied: map[Permission]bool{Clock: true}})
	expect("0.6270739405881613", "Случайное число")
	expect("IO_ENTROPY", "Случайные октеты", "сколько", 1.0)
	expect("IO_DENIED", "Текущее время")
	expect("IO_NOT_WIRED", "Размер экрана")
	expect(`"x"`, "Прочитать переменную среды", "имя", "FLANG_SAMPLE")
	expect("IO_ENV", "Прочитать переменную среды", "имя", "")
}

func TestSharedHost(t *testing.T) {
	const workers = 8
	var output strings.Builder
	seed := int64(1)
	input := iotest.OneByteReader(strings.NewReader(strings.Repeat("ё", workers)))
	h, expect := open(t, World{Folder: t.TempDir(), Confined: true, Seed: &seed, Stdin: input, Stdout: &output, CountsFromOne: true})
	port := listen(t, h)
	var group sync.WaitGroup
	for i := range workers {
		group.Go(func() {
			name := fmt.Sprint("file", i)
			expect("Записано", "Записать файл", "путь", name, "содержимое", name)
			expect(name, "Прочитать файл", "путь", name)
			expect(`"ё"`, readInput)
			expect("Записано", writeOutput, "содержимое", "ab")
			expect("Выпало", "Случайное число")
			expect(name, "Запустить процесс", "программа", "cat", "аргументы", []any{name})
			expect("Соединение открыто", "Открыть соединение", "адрес", "127.0.0.1", "порт", port)
			expect("Соединение открыто", "Принять соединение", "порт", port)
		})
	}
	group.Wait()
	if want := strings.Repeat("ab", workers); output.String() != want {
		t.Errorf("the output is %q, want %q", output.String(), want)
	}
	// Each connection has a number of its own, so each can be closed.
	for i := range 2 * workers {
		group.Go(func() {
			expect("Записано", "Ответить в соединение", "соединение", float64(i+1), "содержимое", "")
		})
	}
	group.Wait()
}
