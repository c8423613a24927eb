package host

import (
	"context"
	"net"
	"sync/atomic"
	"time"
)

// quiet is how long a peer that has all our data may take to close its own side.
const quiet = 2 * time.Second

// connection is closed in steps. To close a socket that has unread input, or gets more, resets it,
// and a reset discards what is still on its way to the peer.
type connection struct {
	*net.TCPConn
	input    *stream
	accepted bool
	hasSent  atomic.Bool
	// reading ends when the program's reads must, because the input is being discarded.
	reading    context.Context
	endReading context.CancelFunc
	// drained is closed at the end of the discarded input, and heard is set whenever some comes.
	drained chan struct{}
	heard   atomic.Bool
}

func newConnection(conn net.Conn, accepted bool) *connection {
	c := &connection{TCPConn: conn.(*net.TCPConn), input: newStream(conn), accepted: accepted, drained: make(chan struct{})}
	c.reading, c.endReading = context.WithCancel(context.Background())
	return c
}

// write closes the connection if it takes only a part.
func (c *connection) write(ctx context.Context, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	c.hasSent.Store(true)
	defer context.AfterFunc(ctx, func() { c.Close() })()
	_, err := c.Write(data)
	if err != nil {
		c.Close()
	}
	return err
}

// discardInput starts before the last write, since a peer may read nothing until it has sent all.
func (c *connection) discardInput() {
	c.endReading()
	go func() {
		defer close(c.drained)
		for buffer := make([]byte, 16<<10); ; c.heard.Store(true) {
			if _, err := c.Read(buffer); err != nil {
				return
			}
		}
	}()
}

// linger closes the connection once that can lose nothing, or the peer has taken nothing for the time
// of patience. A client that is still sending its request is heard out; a server is not.
func (c *connection) linger(patience time.Duration) {
	defer c.Close()
	if !c.hasSent.Load() || c.CloseWrite() != nil {
		return
	}
	ticker := time.NewTicker(5 * watchEvery)
	defer ticker.Stop()
	left, moved, spoke := unacknowledged(c.TCPConn), time.Now(), time.Now()
	for time.Since(moved) < patience && (left > 0 || min(time.Since(moved), time.Since(spoke)) < quiet) {
		select {
		case <-c.drained:
			return
		case now := <-ticker.C:
			if count := unacknowledged(c.TCPConn); count != left {
				left, moved = count, now
			}
			if c.heard.Swap(false) && c.accepted {
				spoke = now
			}
		}
	}
}
