package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"flang/runtime/go/rt"
)

// sockets are a host's connections, by the numbers that programs know them by, and its listeners.
type sockets struct {
	lock        sync.Mutex
	closed      bool
	next        float64
	connections map[float64]*connection
	// leaving are the connections that the program is done with, each with a channel that is closed with it.
	leaving   map[*connection]chan struct{}
	patience  time.Duration
	listeners map[string]*listener
}

func (s *sockets) prepare(world World) {
	s.next, s.patience = firstConnection(world), cmp.Or(world.Timeout, DefaultTimeout*time.Millisecond)
	s.connections, s.leaving = map[float64]*connection{}, map[*connection]chan struct{}{}
	s.listeners = map[string]*listener{}
}

// firstConnection is where a host's numbers start. A number can outlast its host, in a store or in
// another node's mail, and must then name nobody's connection. So each host starts at a place of its
// own among 2^52, far above those that count from 1 and far below where numbers stop being exact.
func firstConnection(world World) float64 {
	if world.CountsFromOne {
		return 1
	}
	return float64(1<<40 + rand.Int64N(1<<52))
}

// listener stays open between orders, so that a client who comes meanwhile is not refused.
type listener struct {
	net.Listener
	arrivals chan arrival
}

type arrival struct {
	conn net.Conn
	err  error
}

func (s *sockets) add(conn net.Conn, accepted bool) (*rt.Wire, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.closed {
		return nil, errors.Join(net.ErrClosed, conn.Close())
	}
	id := s.next
	s.next++
	s.connections[id] = newConnection(conn, accepted)
	return variant("Соединение открыто", field{"соединение", number(id)}), nil
}

func notOpen(id float64) error { return fmt.Errorf("connection %s is not open", rt.NumberToText(id)) }

func (s *sockets) find(id float64) (*connection, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if found := s.connections[id]; found != nil {
		return found, nil
	}
	return nil, notOpen(id)
}

// finish writes the last data of a connection, and leaves it to close by itself.
func (s *sockets) finish(ctx context.Context, id float64, data []byte) error {
	s.lock.Lock()
	conn, closed := s.connections[id], make(chan struct{})
	if conn != nil {
		delete(s.connections, id)
		s.leaving[conn] = closed
	}
	s.lock.Unlock()
	if conn == nil {
		return notOpen(id)
	}
	conn.discardInput()
	err := conn.write(ctx, data)
	go func() {
		defer close(closed)
		conn.linger(s.patience)
		s.lock.Lock()
		defer s.lock.Unlock()
		delete(s.leaving, conn)
	}()
	return err
}

func (s *sockets) listen(life context.Context, address string) (*listener, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.closed {
		return nil, net.ErrClosed
	} else if found := s.listeners[address]; found != nil {
		return found, nil
	}
	socket, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	opened := &listener{socket, make(chan arrival)}
	s.listeners[address] = opened
	go opened.serve(life)
	return opened, nil
}

func (l *listener) serve(life context.Context) {
	for {
		conn, err := l.Accept()
		select {
		case l.arrivals <- arrival{conn, err}:
		case <-life.Done():
			if err == nil {
				conn.Close()
			}
			return
		}
	}
}

func (s *sockets) flush(ctx context.Context) {
	s.lock.Lock()
	s.closed = true
	open := slices.Collect(maps.Keys(s.connections))
	s.lock.Unlock()
	for _, id := range open {
		s.finish(ctx, id, nil) // It fails only if an order has just done the same.
	}
	s.lock.Lock()
	closings := slices.Collect(maps.Values(s.leaving))
	s.lock.Unlock()
	for _, closed := range closings {
		select {
		case <-closed:
		case <-ctx.Done():
		}
	}
}

// close follows flush.
func (s *sockets) close() {
	s.lock.Lock()
	defer s.lock.Unlock()
	for open := range s.leaving {
		open.Close()
	}
	for _, open := range s.listeners {
		open.Close()
	}
}

// isMachine tells a name or an IP address from a URL, which may hold a password.
func isMachine(address string) bool { return address != "" && !strings.ContainsAny(address, "@/?= ") }

func addressOf(machine string, order *rt.Wire) (string, error) {
	port, err := whole(order, "порт", 1, 65535)
	if !isMachine(machine) {
		return "", errors.New("the address is neither a machine's name nor an IP address")
	}
	return net.JoinHostPort(machine, strconv.FormatInt(port, 10)), err
}

func (h *Host) dial(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	address, err := addressOf(order.TextField("адрес"), order)
	if err != nil {
		return nil, err
	}
	conn, err := (&net.Dialer{Timeout: h.world.Timeout}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return h.sockets.add(conn, false)
}

// accept listens on the loopback address alone: the order has no way to ask for more.
func (h *Host) accept(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	address, err := addressOf("127.0.0.1", order)
	if err != nil {
		return nil, err
	}
	door, err := h.sockets.listen(h.life, address)
	if err != nil {
		return nil, err
	}
	select {
	case got := <-door.arrivals:
		if got.err != nil {
			return nil, got.err
		}
		return h.sockets.add(got.conn, true)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (h *Host) receive(ctx context.Context, order *rt.Wire, read func(*stream, context.Context) (*rt.Wire, error)) (*rt.Wire, error) {
	id := order.NumberField("соединение")
	conn, err := h.sockets.find(id)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(conn.reading, cancel)()
	response, err := read(conn.input, ctx)
	if conn.reading.Err() != nil {
		return nil, notOpen(id)
	}
	return response, err
}

func (h *Host) receiveText(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	return h.receive(ctx, order, (*stream).text)
}

func (h *Host) receiveOctets(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	return h.receive(ctx, order, (*stream).octets)
}

func (h *Host) sendText(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	content := order.TextField("содержимое")
	return written(utf8.RuneCountInString(content)), h.send(ctx, order, []byte(content))
}

func (h *Host) sendOctets(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	data, err := octetsOf(order)
	if err != nil {
		return nil, err
	}
	return written(len(data)), h.send(ctx, order, data)
}

// send closes a connection that was accepted, that is sent nothing, or that took only a part.
func (h *Host) send(ctx context.Context, order *rt.Wire, data []byte) error {
	id := order.NumberField("соединение")
	conn, err := h.sockets.find(id)
	if err != nil {
		return err
	} else if conn.accepted || len(data) == 0 {
		return h.sockets.finish(ctx, id, data)
	}
	if err = conn.write(ctx, data); err != nil {
		h.sockets.finish(ctx, id, nil) // The write's error is the one to tell.
	}
	return err
}
