package lsp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"flang/base/source"
)

// largestMessage leaves room for the largest source with every character escaped.
const largestMessage = 8 * source.MaxSize

// lengthHeader may stand anywhere in its line: after a wrong length, what is left of a body comes first.
var lengthHeader = regexp.MustCompile(`(?i)content-length:([^:]*)$`)

// stream frames messages. Unlike the library's, it answers a malformed one with an error and reads on.
type stream struct {
	in      *bufio.Reader
	writing sync.Mutex
	out     io.Writer
}

func newStream(in io.Reader, out io.Writer) *stream {
	return &stream{in: bufio.NewReader(in), out: out}
}

// Close leaves the pipes to their owner.
func (*stream) Close() error { return nil }

func (s *stream) WriteObject(message any) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return jsonrpc2.VSCodeObjectCodec{}.WriteObject(s.out, message)
}

// ReadObject fails only when a pipe does.
func (s *stream) ReadObject(message any) error {
	for {
		header, err := s.readLength()
		if err != nil {
			return err
		}
		length, err := strconv.Atoi(header)
		if err != nil || length < 0 || length > largestMessage {
			reason := fmt.Sprintf("a message needs a Content-Length of at most %d, not %.40q", largestMessage, header)
			if err := s.refuse(nil, jsonrpc2.CodeParseError, reason); err != nil {
				return err
			}
			continue
		}
		body := make([]byte, length)
		if _, err := io.ReadFull(s.in, body); err != nil {
			return err
		}
		reflect.ValueOf(message).Elem().SetZero() // An earlier attempt may have filled a part of it.
		fault := json.Unmarshal(body, message)
		if fault == nil {
			return nil
		}
		code := int64(jsonrpc2.CodeParseError)
		if json.Valid(body) {
			code = jsonrpc2.CodeInvalidRequest
		}
		if err := s.refuse(idIn(body), code, fault.Error()); err != nil {
			return err
		}
	}
}

// readLength reads a block of headers, and gives the value of its last Content-Length.
func (s *stream) readLength() (value string, err error) {
	for hasBegun := false; ; {
		line, err := s.in.ReadString('\n')
		line = strings.TrimSpace(line)
		if err != nil || line == "" && hasBegun {
			return value, err
		}
		hasBegun = hasBegun || line != ""
		if found := lengthHeader.FindStringSubmatch(line); found != nil {
			value = strings.TrimSpace(found[1])
		}
	}
}

// idIn gives the id of a faulty message, or nil if it has none that can be read.
func idIn(body []byte) *jsonrpc2.ID {
	var message struct{ ID *jsonrpc2.ID }
	if json.Unmarshal(body, &message) != nil {
		return nil
	}
	return message.ID
}

func (s *stream) refuse(id *jsonrpc2.ID, code int64, reason string) error {
	return s.WriteObject(map[string]any{"jsonrpc": "2.0", "id": id, "error": &jsonrpc2.Error{Code: code, Message: reason}})
}
