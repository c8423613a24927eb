package host

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"strings"

	"flang/runtime/go/rt"
)

func (h *Host) request(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	method, body := strings.ToUpper(order.TextField("способ")), strings.NewReader(order.TextField("тело"))
	request, err := http.NewRequestWithContext(ctx, method, order.TextField("адрес"), body)
	if err != nil {
		return nil, err
	}
	response, err := h.client.Do(request)
	if err != nil {
		return nil, asFailure(err, requestCode(err))
	}
	defer response.Body.Close()
	data, err := readAll(response.Body)
	return variant("Ответ сети", field{"код", number(response.StatusCode)}, field{"тело", text(string(data))}), err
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
