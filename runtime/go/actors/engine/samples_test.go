package engine

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestOnlyLoopbackReadsTheSamples(t *testing.T) {
	for peer, want := range map[string]int{"127.0.0.1:9": http.StatusOK, "[::1]:9": http.StatusOK, "192.0.2.1:9": http.StatusForbidden} {
		request, response := httptest.NewRequest("GET", "/samples", nil), httptest.NewRecorder()
		request.RemoteAddr = peer
		if new(ring).ServeHTTP(response, request); response.Code != want {
			t.Errorf("%s gets %d", peer, response.Code)
		}
	}
}
