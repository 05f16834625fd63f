package lane

import (
	"context"
	"errors"
	"io"
)

// InMemory returns a server, and a dialer whose lanes reach it with no network, for tests.
func InMemory(opts *Options) (*Server, Dialer) {
	s := NewServer(nowhere{}, opts)
	return s, func(_ context.Context, offer Offer) (Datagrams, error) {
		carry := s.Redeem(offer.Ticket)
		if carry == nil {
			return nil, errors.New("lane: the ticket was refused")
		}
		up := make(chan []byte)
		down := make(chan []byte)
		ctx, closeBoth := context.WithCancel(context.Background())
		go carry(memoryEnd{in: up, out: down, closed: ctx.Done(), closeBoth: closeBoth})
		return memoryEnd{in: down, out: up, closed: ctx.Done(), closeBoth: closeBoth}, nil
	}
}

type nowhere struct{}

func (nowhere) Offer() Offer { return Offer{URL: "memory"} }
func (nowhere) Close() error { return nil }

type memoryEnd struct {
	in, out   chan []byte
	closed    <-chan struct{}
	closeBoth func()
}

func (e memoryEnd) Send(data []byte) error {
	select {
	case e.out <- data:
		return nil
	case <-e.closed:
		return io.ErrClosedPipe
	}
}

func (e memoryEnd) Receive() ([]byte, error) {
	select {
	case data := <-e.in:
		return data, nil
	case <-e.closed:
		return nil, io.ErrClosedPipe
	}
}

func (e memoryEnd) Close() { e.closeBoth() }
