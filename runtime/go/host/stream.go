package host

import (
	"context"
	"errors"
	"io"
	"unicode/utf8"

	"flang/runtime/go/rt"
)

// The orders of the standard streams.
const (
	readInput   = "Прочитать ввод"
	writeOutput = "Записать вывод"
	writeError  = "Записать ошибку"
)

const chunkSize = 64 << 10

// stream reads in chunks. A read that is given up loses nothing: the next one takes its chunk.
type stream struct {
	source io.Reader
	// turn is a lock that can be waited for under a context. It guards the fields below.
	turn    chan struct{}
	pending chan chunk
	buffer  []byte
	// held has been read from the source, and not yet given out.
	held []byte
	// refused counts the held bytes that were not text. A read of bytes takes them; one of text skips them.
	refused int
}

type chunk struct {
	size int
	err  error
}

func newStream(source io.Reader) *stream {
	return &stream{source: source, turn: make(chan struct{}, 1)}
}

// next gives bytes, or whole characters, as soon as there are any. At the end of the source it gives
// what is left, and from then on nothing.
func (s *stream) next(ctx context.Context, asText bool) ([]byte, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ready := func(held []byte) int { return len(held) }
	if asText {
		s.held, ready = s.held[s.refused:], wholeCharacters
	}
	s.refused = 0
	count := ready(s.held)
	for count == 0 {
		err := s.fill(ctx)
		if errors.Is(err, io.EOF) {
			count = len(s.held)
			break
		} else if err != nil {
			return nil, err
		}
		count = ready(s.held)
	}
	data := s.held[:count]
	if asText && !utf8.Valid(data) {
		s.refused = count
		return nil, fault("NOT_TEXT", "the input is not UTF-8; ask for bytes, or use «%s»", percentEncoded)
	}
	s.held = s.held[count:]
	return data, nil
}

func (s *stream) fill(ctx context.Context) error {
	if s.buffer == nil {
		s.buffer = make([]byte, chunkSize)
	}
	if s.pending == nil {
		s.pending = make(chan chunk, 1)
		go func(done chan<- chunk) {
			size, err := s.source.Read(s.buffer)
			done <- chunk{size, err}
		}(s.pending)
	}
	select {
	case got := <-s.pending:
		s.pending, s.held = nil, append(s.held, s.buffer[:got.size]...)
		return got.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// wholeCharacters counts the bytes before a last character that is cut short.
func wholeCharacters(data []byte) int {
	for i := len(data) - 1; i >= 0 && i > len(data)-utf8.UTFMax; i-- {
		if utf8.RuneStart(data[i]) && !utf8.FullRune(data[i:]) {
			return i
		}
	}
	return len(data)
}

func (s *stream) text(ctx context.Context) (*rt.Wire, error) {
	data, err := s.next(ctx, !takesAnyBytes(ctx))
	return textRead(data), err
}

func (s *stream) octets(ctx context.Context) (*rt.Wire, error) {
	data, err := s.next(ctx, false)
	return octetsRead(data), err
}

func (h *Host) readInput(ctx context.Context, _ *rt.Wire) (*rt.Wire, error) { return h.input.text(ctx) }

func (h *Host) writeOutput(_ context.Context, order *rt.Wire) (*rt.Wire, error) {
	return h.print(h.world.Stdout, order.TextField("содержимое"))
}

func (h *Host) writeError(_ context.Context, order *rt.Wire) (*rt.Wire, error) {
	return h.print(h.world.Stderr, order.TextField("содержимое"))
}

func (h *Host) print(out io.Writer, content string) (*rt.Wire, error) {
	h.writing.Lock()
	defer h.writing.Unlock()
	_, err := io.WriteString(out, content)
	return written(utf8.RuneCountInString(content)), err
}
