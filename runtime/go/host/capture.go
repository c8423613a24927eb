package host

import (
	"bytes"
	"io"
	"os"
	"sync/atomic"
	"time"
)

// capture reads one stream of a child. It keeps blocks, since one buffer that grows leaves several times
// its size behind.
type capture struct {
	owner  *child
	blocks [][]byte
	size   atomic.Int64
	pipe   *os.File
	// closed is closed once nothing more will be read.
	closed chan struct{}
}

// open gives the end that the child writes to. The stream ends when every copy of that is closed.
func (c *capture) open(owner *child) (sink *os.File, err error) {
	if c.pipe, sink, err = os.Pipe(); err != nil {
		return nil, err
	}
	c.owner, c.closed = owner, make(chan struct{})
	go func() {
		defer close(c.closed)
		defer c.pipe.Close()
		io.Copy(c, c.pipe) // It fails only when finish has closed the pipe.
	}()
	return sink, nil
}

func (c *capture) endsWithin(patience time.Duration) bool {
	select {
	case <-c.closed:
		return true
	case <-time.After(patience):
		return false
	}
}

// finish waits a little for the end of the stream, and then stops reading.
func (c *capture) finish(patience time.Duration) {
	if !c.endsWithin(patience) {
		c.pipe.Close()
		<-c.closed
	}
}

func (c *capture) Write(data []byte) (int, error) {
	c.owner.hear()
	if c.size.Add(int64(len(data))) > largest {
		return len(data), nil
	}
	if last := len(c.blocks) - 1; last >= 0 && len(c.blocks[last])+len(data) <= cap(c.blocks[last]) {
		c.blocks[last] = append(c.blocks[last], data...)
	} else {
		c.blocks = append(c.blocks, append(make([]byte, 0, max(len(data), 4<<10)), data...))
	}
	return len(data), nil
}

func (c *capture) bytes() []byte { return bytes.Join(c.blocks, nil) }
