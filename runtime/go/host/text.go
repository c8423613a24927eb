package host

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"flang/runtime/go/rt"
)

// Handlers put the bytes that they get into strings as they are. No response leaves the host but through
// requireText, so a program sees text, escapes that it asked for, or a failure.

const percentEncoded = "В процентной записи"

// requireText fails if a response holds a string that is not UTF-8.
func requireText(order, response *rt.Wire) (err error) {
	response.MapTexts(func(field, content string) string {
		if err == nil && !utf8.ValidString(content) {
			err = notText(order, response, field)
		}
		return content
	})
	return err
}

// notText gives the status too, since the order has had its effect.
func notText(order, response *rt.Wire, field string) error {
	subject, status := "«"+nameOf(order)+"»", ""
	if rt.WireHas(order, "путь") {
		subject += " of " + order.TextField("путь")
	}
	if rt.WireHas(response, "код") {
		status = " with the code " + rt.NumberToText(response.NumberField("код")).String()
	}
	return fault("NOT_TEXT", "%s was answered%s, but «%s» is not UTF-8; ask for bytes, or use «%s»",
		subject, status, field, percentEncoded)
}

type anyBytesKey struct{}

// takesAnyBytes tells whether the answer to this order will be escaped, and so need not be text.
func takesAnyBytes(ctx context.Context) bool { return ctx.Value(anyBytesKey{}) != nil }

// performEncoded decodes the strings of an order and encodes those of its response. An address has
// escapes of its own, and stays as it is.
func (h *Host) performEncoded(ctx context.Context, outer *rt.Wire) (_ *rt.Wire, err error) {
	order := outer.Field("поручение").MapTexts(func(field, content string) string {
		if field == "адрес" {
			return content
		}
		decoded, malformed := url.PathUnescape(content)
		if malformed != nil {
			err = fault("OCTETS", "«%s» has a %% without two hexadecimal digits", field)
		}
		return decoded
	})
	if err != nil {
		return nil, err
	}
	response, err := h.dispatch(context.WithValue(ctx, anyBytesKey{}, true), order)
	if err != nil {
		return nil, err
	}
	return response.MapTexts(func(_, content string) string { return escape(content, "%") }), nil
}

// escape spells as %XX each byte that is not part of a character, and each of the special ones.
func escape(content, special string) string {
	var escaped strings.Builder
	escaped.Grow(len(content))
	for content != "" {
		character, size := utf8.DecodeRuneInString(content)
		if size == 1 && (character == utf8.RuneError || strings.ContainsRune(special, character)) {
			fmt.Fprintf(&escaped, "%%%02X", content[0])
		} else {
			escaped.WriteString(content[:size])
		}
		content = content[size:]
	}
	return escaped.String()
}

// innermost takes an order out of its encodings.
func innermost(order *rt.Wire) *rt.Wire {
	for nameOf(order) == percentEncoded {
		order = order.Field("поручение")
	}
	return order
}
