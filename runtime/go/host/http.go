package host

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"flang/runtime/go/rt"
)

func (h *Host) request(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	status, body, err := h.exchange(ctx, order, strings.NewReader(order.TextField("тело")))
	return networkReply(status, body), err
}

func (h *Host) requestOctets(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	data, err := octetsOf(order)
	if err != nil {
		return nil, err
	}
	status, body, err := h.exchange(ctx, order, bytes.NewReader(data))
	if status/100 == 2 {
		return octetsRead(body), err
	}
	return networkReply(status, body), err
}

func networkReply(status int, body []byte) *rt.Wire {
	return variant("Ответ сети", field{"код", number(status)}, field{"тело", text(string(body))})
}

func (h *Host) exchange(ctx context.Context, order *rt.Wire, sent io.Reader) (status int, body []byte, err error) {
	address := order.TextField("адрес")
	request, err := http.NewRequestWithContext(ctx, strings.ToUpper(order.TextField("способ")), address, sent)
	if err != nil {
		return 0, nil, requestFailure(address, err)
	}
	response, err := h.client.Do(request)
	if err != nil {
		return 0, nil, requestFailure(address, err)
	}
	defer response.Body.Close()
	if body, err = readAll(response.Body); err != nil {
		return 0, nil, requestFailure(address, err)
	}
	return response.StatusCode, body, nil
}

// checkRedirect follows a redirect only if the same request goes on, or 303 asks for a GET of its
// result. The program gets any other, and one that would send a body from HTTPS in the clear.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	const mostRedirects = 10
	last := earlier[len(earlier)-1]
	isSame := next.Method == last.Method && next.ContentLength == last.ContentLength
	isExposed := next.ContentLength > 0 && last.URL.Scheme == "https" && next.URL.Scheme != "https"
	switch {
	case !isSame && next.Response.StatusCode != http.StatusSeeOther, isExposed:
		return http.ErrUseLastResponse
	case len(earlier) >= mostRedirects:
		return fmt.Errorf("stopped after %d redirects", mostRedirects)
	}
	next.Header.Del("Referer") // It would tell the next server our path and query.
	return nil
}

// origin is the part of an address that may be shown: a password or a token can be in any other.
func origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return "(not a URL)"
	}
	return parsed.Scheme + "://" + parsed.Host
}

// quoted is how a message cites a text, such as a piece of an address or of a reply.
var quoted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` ?"(\\.|[^"\\])*"`) })

func requestFailure(address string, err error) *rt.Failure {
	cause := err
	if whole := (*url.Error)(nil); errors.As(err, &whole) {
		cause = whole.Err
	}
	// The proxy's address is a part of the environment.
	if operation := (*net.OpError)(nil); errors.As(err, &operation) && operation.Op == "proxyconnect" {
		cause = errors.New("the proxy cannot be reached")
	}
	return fault(requestCode(err), "%s: %s", origin(address), quoted().ReplaceAllString(cause.Error(), ""))
}

func requestCode(err error) string {
	var certificate *tls.CertificateVerificationError
	var header tls.RecordHeaderError
	var operation *net.OpError
	switch {
	case errors.As(err, &certificate):
		return "TLS_CERT"
	case errors.As(err, &header), errors.Is(err, http.ErrSchemeMismatch):
		return "TLS"
	// This is how package tls reports an alert.
	case errors.As(err, &operation) && (operation.Op == "remote error" || operation.Op == "local error"):
		return "TLS"
	}
	return "NET"
}
