package host

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
	"unicode/utf8"

	"flang/runtime/go/rt"
)

// sockets are a host's connections, by the numbers that programs know them by, and its listeners.
type sockets struct {
	lock        sync.Mutex
	closed      bool
	next        float64
	connections map[float64]*connection
	listeners   map[string]*listener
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

type connection struct {
	net.Conn
	input    *stream
	accepted bool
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
	if s.connections == nil {
		s.connections = map[float64]*connection{}
	}
	id := s.next
	s.next++
	s.connections[id] = &connection{conn, newStream(conn), accepted}
	return variant("Соединение открыто", field{"соединение", number(id)}), nil
}

func (s *sockets) find(order *rt.Wire) (*connection, error) {
	id := order.NumberField("соединение")
	s.lock.Lock()
	defer s.lock.Unlock()
	if found := s.connections[id]; found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("connection %s is not open", rt.NumberToText(id))
}

func (s *sockets) forget(order *rt.Wire) {
	s.lock.Lock()
	defer s.lock.Unlock()
	delete(s.connections, order.NumberField("соединение"))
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
	if s.listeners == nil {
		s.listeners = map[string]*listener{}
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

func (s *sockets) close() {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.closed = true
	for _, open := range s.connections {
		open.Close()
	}
	for _, open := range s.listeners {
		open.Close()
	}
}

func addressOf(machine string, order *rt.Wire) (string, error) {
	port, err := whole(order, "порт", 1, 65535)
	if machine == "" {
		return "", errors.New("the address is empty")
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

func (h *Host) receiveText(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	conn, err := h.sockets.find(order)
	if err != nil {
		return nil, err
	}
	return conn.input.text(ctx)
}

func (h *Host) receiveOctets(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	conn, err := h.sockets.find(order)
	if err != nil {
		return nil, err
	}
	return conn.input.octets(ctx)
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
	conn, err := h.sockets.find(order)
	if err != nil {
		return err
	}
	if len(data) > 0 {
		defer context.AfterFunc(ctx, func() { conn.Close() })()
		_, err = conn.Write(data)
	}
	if conn.accepted || len(data) == 0 || err != nil {
		h.sockets.forget(order)
		conn.Close()
	}
	return err
}
