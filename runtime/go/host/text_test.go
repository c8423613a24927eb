//go:build unix

package host

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"

	"flang/runtime/go/rt"
)

func TestNoSourcePassesOffBytesAsText(t *testing.T) {
	const bytes, escaped = "ё%\xcf\xf0", `"ё%25%CF%F0"`
	folder := t.TempDir()
	must(t, os.WriteFile(folder+"/data", []byte(bytes), 0o666), os.Mkdir(folder+"/names", 0o777))
	t.Setenv("FLANG_SAMPLE", bytes)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusNotFound)
		io.WriteString(w, bytes)
	}))
	defer server.Close()
	sources := map[string]*rt.Wire{
		"file":      orderOf("Прочитать файл", "путь", "data"),
		"input":     orderOf(readInput),
		"variable":  orderOf("Прочитать переменную среды", "имя", "FLANG_SAMPLE"),
		"arguments": orderOf("Прочитать доводы"),
		"body":      orderOf("Запросить", "способ", "GET", "адрес", server.URL+"/a%20b%25", "тело", ""),
		"output":    orderOf("Запустить процесс", shell("cat data; exit 1")...),
		"errors":    orderOf("Запустить процесс", shell("cat data >&2")...),
	}
	// Some file systems hold no such name.
	if os.WriteFile(folder+"/names/"+bytes, nil, 0o666) == nil {
		sources["name"] = orderOf("Перечислить каталог", "путь", "names")
		_, expect := open(t, World{Folder: folder})
		expect("Прочитано", percentEncoded, "поручение", orderOf("Прочитать файл", "путь", "names/ё%25%CF%F0"))
	}
	for name, order := range sources {
		t.Run(name, func(t *testing.T) {
			h, expect := open(t, World{Folder: folder, Arguments: []string{bytes}, Stdin: strings.NewReader("x" + bytes[:4] + "!")})
			if got := h.Perform(t.Context(), order); nameOf(got) != "Сбой" || got.TextField("код") != "FLANG_IO_NOT_TEXT" {
				t.Errorf("got %s", got.AppendPlain(nil))
			}
			want := escaped
			if name == "input" {
				want = `"xё%25%CF!"` // What was refused is still there.
			}
			expect(want, percentEncoded, "поручение", order)
		})
	}
}

func TestEncodedOrdersKeepTheirLimits(t *testing.T) {
	_, expect := open(t, World{Folder: t.TempDir(), Confined: true, Denied: map[Permission]bool{Env: true}})
	expect("IO_DENIED", percentEncoded, "поручение", orderOf("Прочитать переменную среды", "имя", "HOME"))
	expect("IO_DENIED", percentEncoded, "поручение", orderOf("Прочитать файл", "путь", "%2E%2E/x"))
	expect("IO_OCTETS", percentEncoded, "поручение", orderOf("Прочитать файл", "путь", "100%"))
}

func TestOrdersOfBytes(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		status, _ := strconv.Atoi(r.URL.Path[1:])
		w.WriteHeader(status)
		w.Write(body)
	}))
	defer server.Close()
	_, expect := open(t, World{Folder: "."})
	expect(`"октеты":[0,255]`, "Запросить октеты", "способ", "PUT", "адрес", server.URL+"/201", "октеты", []any{0.0, 255.0})
	expect(`"код":404,"тело":"a"`, "Запросить октеты", "способ", "PUT", "адрес", server.URL+"/404", "октеты", []any{97.0})
	expect(`"октеты":[0,255]`, "Запустить процесс с октетами", shell("cat", "октеты", []any{0.0, 255.0})...)
	expect(`"код":2,"вывод":"a"`, "Запустить процесс с октетами", shell("cat; exit 2", "октеты", []any{97.0})...)
	expect("IO_OCTETS", "Запустить процесс с октетами", shell("cat", "октеты", []any{-1.0})...)
}

func TestKillInsideACharacter(t *testing.T) {
	_, expect := open(t, World{Folder: "."})
	script := shell(`printf 'a\321'; kill $$`)
	expect(`"вывод":"a"`, "Запустить процесс", script...)
	expect(`"вывод":"a%D1"`, percentEncoded, "поручение", orderOf("Запустить процесс", script...))
}
