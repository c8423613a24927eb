package serve

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// patience is how long one write may take once the time to drain is over.
const patience = time.Second

var errStalled = errors.New("the stream takes nothing")

// outlet is a standard stream that tells when its reader has gone, and that cannot keep a node from ending.
type outlet struct {
	stream io.Writer
	hangUp context.CancelCauseFunc
	// overdue is closed when the time to drain is over.
	overdue   <-chan struct{}
	isStalled atomic.Bool
	writing   sync.Mutex
}

func (o *outlet) Write(data []byte) (int, error) {
	o.writing.Lock()
	defer o.writing.Unlock()
	if o.isStalled.Load() {
		return 0, errStalled
	}
	// A slow reader gets all, since each piece has its own patience.
	const piece = 64 << 10
	for at := 0; at < len(data); at += piece {
		err := o.await(bytes.Clone(data[at:min(at+piece, len(data))]))
		if errors.Is(err, syscall.EPIPE) {
			o.hangUp(err)
		}
		if err != nil {
			return at, err
		}
	}
	return len(data), nil
}

func (o *outlet) await(data []byte) error {
	written := make(chan error, 1)
	go func() {
		_, err := o.stream.Write(data)
		written <- err
	}()
	select {
	case err := <-written:
		return err
	case <-o.overdue:
	}
	select {
	case err := <-written:
		return err
	case <-time.After(patience):
		o.isStalled.Store(true)
		return errStalled
	}
}

// lineKeeper knows whether what was written has ended its last line.
type lineKeeper struct {
	stream    io.Writer
	isMidLine atomic.Bool
}

func (k *lineKeeper) Write(data []byte) (int, error) {
	if len(data) > 0 {
		k.isMidLine.Store(data[len(data)-1] != '\n')
	}
	return k.stream.Write(data)
}

// lineBreak is what must be written for a new line to begin.
func (k *lineKeeper) lineBreak() string {
	if k.isMidLine.Load() {
		return "\n"
	}
	return ""
}
