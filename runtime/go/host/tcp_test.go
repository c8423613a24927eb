//go:build unix

package host

import (
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
)

// call connects a client to a host, and gives the host's number for the connection.
func call(t *testing.T, h *Host) (net.Conn, float64) {
	port := listen(t, h)
	client, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
	must(t, err)
	t.Cleanup(func() { client.Close() })
	return client, h.Perform(t.Context(), orderOf("Принять соединение", "порт", port)).NumberField("соединение")
}

func TestReplyArrivesWholeThoughTheRequestIsUnread(t *testing.T) {
	// The larger size fills every buffer, so that the client is still sending while the host writes.
	for _, requestSize := range []int{1, 32 << 20} {
		const replySize = 16 << 20
		h, expect := open(t, World{})
		client, id := call(t, h)
		_, err := client.Write([]byte("first"))
		must(t, err)
		go func() {
			expect("Записано", "Ответить в соединение", "соединение", id, "содержимое", strings.Repeat("x", replySize))
			h.Flush(t.Context())
			h.Close()
		}()
		_, err = client.Write(make([]byte, requestSize))
		must(t, err)
		if size, err := io.Copy(io.Discard, client); size != replySize || err != nil {
			t.Errorf("after a request of %d bytes, got %d and %v", requestSize, size, err)
		}
		client.Close()
		<-h.life.Done()
	}
}

func TestDataArrivesWholeFromAConnectionLeftOpen(t *testing.T) {
	const size = 16 << 20
	door, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer door.Close()
	h, expect := open(t, World{CountsFromOne: true})
	expect("открыто", "Открыть соединение", "адрес", "127.0.0.1", "порт", float64(door.Addr().(*net.TCPAddr).Port))
	server, err := door.Accept()
	must(t, err)
	_, err = server.Write([]byte("a greeting that nobody reads"))
	must(t, err)
	go func() {
		expect("Записано", "Ответить в соединение", "соединение", 1.0, "содержимое", strings.Repeat("x", size))
		h.Flush(t.Context())
		h.Close()
	}()
	if got, err := io.Copy(io.Discard, server); got != size || err != nil {
		t.Errorf("got %d bytes and %v", got, err)
	}
	server.Close()
	<-h.life.Done()
}

func TestNumberFromAnotherHostNamesNoConnection(t *testing.T) {
	before, _ := open(t, World{})
	after, expect := open(t, World{})
	_, stale := call(t, before)
	_, live := call(t, after)
	for _, id := range []float64{stale, 1} {
		expect("is not open", "Ответить в соединение", "соединение", id, "содержимое", "a")
	}
	expect("Записано", "Ответить в соединение", "соединение", live, "содержимое", "a")
}

func TestRefusedTextCanBeReadAsBytes(t *testing.T) {
	h, expect := open(t, World{})
	client, id := call(t, h)
	_, err := client.Write([]byte{0xff})
	must(t, err)
	expect("IO_NOT_TEXT", "Прочитать из соединения", "соединение", id)
	expect("[255]", "Прочитать октеты из соединения", "соединение", id)
}
