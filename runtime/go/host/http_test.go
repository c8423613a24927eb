//go:build unix

package host

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
)

// redirect answers /301/302 with 301 and the address /302, and / with what it was sent.
func redirect(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	first, rest, _ := strings.Cut(r.URL.Path[1:], "/")
	if status, err := strconv.Atoi(first); err == nil {
		w.Header().Set("Location", r.URL.Query().Get("to")+"/"+rest)
		w.WriteHeader(status)
		return
	}
	fmt.Fprintf(w, "%s(%s)%s", r.Method, body, r.Referer())
}

func TestRedirectsKeepTheRequestOrReachTheProgram(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(redirect))
	defer server.Close()
	_, expect := open(t, World{})
	for _, c := range []struct{ method, body, path, want string }{
		{"GET", "", "/301/302/303/307/308?token=1", `"GET()"`},
		{"HEAD", "", "/301", `"код":200`},
		{"POST", "a", "/301", `"код":301`},
		{"POST", "a", "/302", `"код":302`},
		{"POST", "", "/302", `"код":302`},
		{"DELETE", "", "/301", `"код":301`},
		{"GET", "a", "/302", `"код":302`},
		{"PUT", "a", "/307/308", `"PUT(a)"`},
		{"PUT", "a", "/307/302", `"код":302`},
		{"POST", "a", "/303/302/307", `"GET()"`},
		{"GET", "", strings.Repeat("/302", 11), "IO_NET"},
	} {
		expect(c.want, "Запросить", "способ", c.method, "адрес", server.URL+c.path, "тело", c.body)
	}
}

func TestBodyDoesNotFollowARedirectOutOfTLS(t *testing.T) {
	plain, secure := httptest.NewServer(http.HandlerFunc(redirect)), httptest.NewTLSServer(http.HandlerFunc(redirect))
	defer plain.Close()
	defer secure.Close()
	h, expect := open(t, World{})
	h.client.Transport = secure.Client().Transport
	expect(`"код":307`, "Запросить", "способ", "POST", "адрес", secure.URL+"/307?to="+plain.URL, "тело", "a")
	expect(`"GET()"`, "Запросить", "способ", "GET", "адрес", secure.URL+"/307?to="+plain.URL, "тело", "")
}

func TestFailuresAndTheLogShowOnlyAnOrigin(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := w.(http.Hijacker).Hijack()
		io.WriteString(conn, "secret\r\n\r\n")
		conn.Close()
	}))
	defer server.Close()
	h, _ := open(t, World{})
	machine := server.Listener.Addr().String()
	for _, address := range []string{
		"http://secret:secret@" + machine + "/secret?secret#secret", "http://me:secret/@" + machine, "secret:secret@" + machine,
	} {
		for _, fields := range [][]any{
			{"Запросить", "способ", "POST", "адрес", address, "тело", "secret"},
			{"Открыть соединение", "адрес", address, "порт", 1.0},
		} {
			order := orderOf(fields[0].(string), fields[1:]...)
			said := string(h.Perform(t.Context(), order).AppendPlain(withoutContents(order).AppendPlain(nil)))
			if strings.Contains(said, "secret") || !strings.Contains(said, "FLANG_IO_NET") {
				t.Errorf("%s: %s", address, said)
			}
		}
	}
}
