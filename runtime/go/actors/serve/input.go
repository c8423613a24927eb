package serve

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/mattn/go-isatty"
	"golang.org/x/text/unicode/norm"

	"flang/runtime/go/actors/engine"
	"flang/runtime/go/rt"
)

func isTerminal(input io.Reader) bool {
	file, ok := input.(*os.File)
	return ok && isatty.IsTerminal(file.Fd())
}

// intake posts a message for each line of input, and accounts for every line that it has begun to read.
type intake struct {
	source  io.Reader
	node    engine.Node
	program *engine.Program
	// acknowledges is set if each line that is accepted is logged.
	acknowledges bool
	ended        chan struct{}

	// reads is odd while it waits for the source.
	reads atomic.Int64
	// isMidLine is set while the last byte from the source is inside a line.
	isMidLine atomic.Bool

	lock sync.Mutex
	// unaccepted counts the lines that are refused, and those that the node has not answered.
	unaccepted int64
	hasStopped bool
}

// run reads to the end of the input. Once the context has ended, it refuses every line.
func (in *intake) run(ctx context.Context) {
	defer close(in.ended)
	lines := bufio.NewReader(in)
	for number := 1; ; number++ {
		line, err := readLine(lines)
		if err != nil {
			in.isMidLine.Store(false)
		}
		if len(line) > longestLine || len(trim(line)) > 0 {
			in.take(ctx, line, in.expect(number))
		}
		// nohup leaves an input that is not open for reading.
		if errors.Is(err, io.EOF) || errors.Is(err, syscall.EBADF) {
			return
		} else if err != nil {
			in.expect(number)(usage("the input cannot be read: %v", err))
			return
		}
	}
}

// Read tells [intake.refused] how far the source has been read.
func (in *intake) Read(buffer []byte) (int, error) {
	in.reads.Add(1)
	defer in.reads.Add(1)
	count, err := in.source.Read(buffer)
	if text := bytes.TrimRight(buffer[:count], " \t\r"); len(text) > 0 {
		in.isMidLine.Store(text[len(text)-1] != '\n')
	}
	return count, err
}

// expect counts a line, and gives the function that is told its fate.
func (in *intake) expect(number int) func(refusal error) {
	in.lock.Lock()
	defer in.lock.Unlock()
	in.unaccepted++
	return func(refusal error) {
		in.lock.Lock()
		defer in.lock.Unlock()
		switch telemetry := in.program.Telemetry; {
		case refusal == nil:
			if in.unaccepted--; in.acknowledges {
				telemetry.Log.Info("accepted", "line", number)
			}
		case !errors.Is(refusal, context.Canceled):
			telemetry.Refused()
			telemetry.Log.Error("input refused", "line", number, "code", engine.Code(refusal), "reason", refusal.Error())
		default:
			if telemetry.Refused(); !in.hasStopped {
				telemetry.Log.Error("input refused", "line", number, "code", "FLANG_STOPPED",
					"reason", "the node is stopping, and takes no line from here on")
			}
			in.hasStopped = true
		}
	}
}

func (in *intake) take(ctx context.Context, line []byte, done func(error)) {
	if ctx.Err() != nil {
		done(context.Canceled)
	} else if to, message, err := parseLine(line); err != nil {
		done(err)
	} else {
		in.post(ctx, to, message, done)
	}
}

// post looks a name up in NFC, as the compiler does. A spawned process may be named after any data, so for
// those the name is first tried as it is written.
func (in *intake) post(ctx context.Context, to string, message *rt.Wire, done func(error)) {
	normal := norm.NFC.String(to)
	if normal != to && in.program.KindNamed(normal) == nil {
		isUnknown := make(chan bool, 1)
		in.node.Post(ctx, to, message, func(refusal error) {
			unknown := engine.Code(refusal) == "FLANG_UNKNOWN_PROCESS"
			if isUnknown <- unknown; !unknown {
				done(refusal)
			}
		})
		select {
		case <-ctx.Done():
			return
		case unknown := <-isUnknown:
			if !unknown {
				return
			}
		}
	}
	in.node.Post(ctx, normal, message, done)
}

// A node that has ended reads on until its input has been silent for a lull, but no longer than lastInput.
const (
	lull      = 50 * time.Millisecond
	lastInput = time.Second
)

// refused counts the lines that the node did not take, with those that still wait in a pipe or a file.
func (in *intake) refused() int64 {
	in.awaitSilence()
	in.lock.Lock()
	defer in.lock.Unlock()
	if in.isMidLine.Load() {
		return in.unaccepted + 1
	}
	return in.unaccepted
}

func (in *intake) awaitSilence() {
	for range lastInput / lull {
		before := in.reads.Load()
		select {
		case <-in.ended:
			return
		case <-time.After(lull):
			if before%2 == 1 && before == in.reads.Load() {
				return
			}
		}
	}
}
