package netsim

import (
	"context"
	"io"
	"time"

	"github.com/gridtick/gridtick/transport/lane"
)

// maxInFlight is how many datagrams are on their way in each direction before more are lost.
const maxInFlight = 1024

// WrapDatagrams puts a lane on the same link as the connection, with its options, stalls and black hole. Package lane
// calls it by itself for a socket that is a Conn.
func (c *Conn) WrapDatagrams(inner lane.Datagrams) lane.Datagrams {
	d := &datagrams{link: c, inner: inner}
	d.ctx, d.stop = context.WithCancel(context.Background())
	d.in = newFlight(&c.datagramsIn)
	d.out = newFlight(&c.datagramsOut)
	go d.receiveAll()
	go d.sendAll()
	return d
}

type datagrams struct {
	link    *Conn
	inner   lane.Datagrams
	in, out flight
	ctx     context.Context
	stop    context.CancelFunc
}

// A flight is the datagrams that go one way.
type flight struct {
	faults  *faults       // under the link's lock
	places  chan struct{} // holds a token for each that has not been taken from arrived
	arrived chan []byte
}

func newFlight(f *faults) flight {
	return flight{faults: f, places: make(chan struct{}, maxInFlight), arrived: make(chan []byte, maxInFlight)}
}

func (d *datagrams) launch(f flight, data []byte) {
	d.link.mu.Lock()
	delays := f.faults.datagramDelays(&d.link.opts)
	stalled := d.link.stalled(time.Now())
	d.link.mu.Unlock()
	if stalled {
		return
	}
	for _, delay := range delays {
		select {
		case f.places <- struct{}{}:
		default:
			return
		}
		if delay <= 0 {
			f.arrived <- data
		} else {
			time.AfterFunc(delay, func() { f.arrived <- data })
		}
	}
}

func (d *datagrams) await(f flight) ([]byte, error) {
	select {
	case data := <-f.arrived:
		<-f.places
		return data, nil
	case <-d.ctx.Done():
		return nil, io.ErrClosedPipe
	}
}

func (d *datagrams) receiveAll() {
	defer d.stop()
	for {
		data, err := d.inner.Receive()
		if err != nil {
			return
		}
		d.launch(d.in, data)
	}
}

func (d *datagrams) sendAll() {
	defer d.stop()
	for {
		data, err := d.await(d.out)
		if err == nil {
			err = d.inner.Send(data)
		}
		if err != nil {
			return
		}
	}
}

func (d *datagrams) Send(data []byte) error {
	d.launch(d.out, data)
	return d.ctx.Err()
}

func (d *datagrams) Receive() ([]byte, error) { return d.await(d.in) }

func (d *datagrams) Close() {
	d.stop()
	d.inner.Close()
}
