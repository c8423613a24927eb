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
func readInput(ctx context.Context, input io.Reader, node work.Node, log *slog.Logger) {
	lines := bufio.NewReaderSize(input, longestLine)
	for number := 1; ctx.Err() == nil; number++ {
		line, err := lines.ReadSlice('\n')
		var refusal error
		for errors.Is(err, bufio.ErrBufferFull) {
			refusal = usage("the line is longer than %d MiB", longestLine>>20)
			_, err = lines.ReadSlice('\n')
		}
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); refusal == nil && len(line) > 0 {
			refusal = post(ctx, line, node)
		}
		if refusal != nil {
			log.Error("input refused", "line", number, "code", work.Code(refusal), "reason", refusal.Error())
		}
		if err != nil {
			if !errors.Is(err, io.EOF) {
				log.Error("input failed", "reason", err.Error())
			}
			return
		}
	}
}

func post(ctx context.Context, line []byte, node work.Node) error {
	var members map[string]any
	if !utf8.Valid(line) {
		return usage("the line is not UTF-8")
	} else if err := json.Unmarshal(line, &members); err != nil {
		return usage("the line is not a JSON object: %v", err)
	}
	to, hasName := members["to"].(string)
	message, hasMessage := members["message"]
	if !hasName || !hasMessage || len(members) != 2 {
		return usage(`a line is {"to": "Name", "message": …}`)
	}
	return node.Post(ctx, to, rt.ParsePlain(message))
}
