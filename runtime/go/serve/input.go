package serve

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"os"
	"unicode/utf8"

	"github.com/mattn/go-isatty"

	"flang/runtime/go/rt"
	"flang/runtime/go/work"
)

// longestLine bounds a line of input, in bytes.
const longestLine = 16 << 20

func isTerminal(input io.Reader) bool {
	file, ok := input.(*os.File)
	return ok && isatty.IsTerminal(file.Fd())
}

// readInput posts a message for each line. A line that is refused is logged, and the rest go on.
// With acknowledges, so is each that is accepted.
func readInput(ctx context.Context, input io.Reader, node work.Node, log *slog.Logger, acknowledges bool) {
	lines := bufio.NewReader(input)
	for number := 1; ; number++ {
		line, err := readLine(lines)
		if ctx.Err() != nil {
			return
		}
		var refusal error
		if len(line) > longestLine {
			refusal = usage("the line is longer than %d MiB", longestLine>>20)
		}
		done := func(refusal error) {
			if errors.Is(refusal, context.Canceled) {
				refusal = &rt.Failure{Code: "FLANG_STOPPED", Message: "the node is stopping"}
			}
			if refusal != nil {
				log.Error("input refused", "line", number, "code", work.Code(refusal), "reason", refusal.Error())
			} else if acknowledges {
				log.Info("accepted", "line", number)
			}
		}
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); refusal != nil {
			done(refusal)
		} else if len(line) > 0 {
			if to, message, refusal := parseLine(line); refusal != nil {
				done(refusal)
			} else {
				node.Post(ctx, to, message, done)
			}
		}
		if err != nil {
			if !errors.Is(err, io.EOF) {
				log.Error("input failed", "reason", err.Error())
			}
			return
		}
	}
}

// readLine keeps little more than longestLine of a line that is longer.
func readLine(lines *bufio.Reader) (line []byte, err error) {
	for {
		part, err := lines.ReadSlice('\n')
		if len(line) <= longestLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func parseLine(line []byte) (string, *rt.Wire, error) {
	var members map[string]any
	if !utf8.Valid(line) {
		return "", nil, usage("the line is not UTF-8")
	} else if err := json.Unmarshal(line, &members); err != nil {
		return "", nil, usage("the line is not a JSON object: %v", err)
	}
	to, hasName := members["to"].(string)
	message, hasMessage := members["message"]
	if !hasName || !hasMessage || len(members) != 2 {
		return "", nil, usage(`a line is {"to": "Name", "message": …}`)
	}
	return to, rt.ParsePlain(message), nil
}
