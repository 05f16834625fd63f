package netsim

import (
	"bytes"
	"time"

	"github.com/gridtick/gridtick/transport"
)

// framing is what a message counts for beyond its data, so empty ones are bounded too.
const framing = 8

// packet is a message on its way, or the end of the connection.
type packet struct {
	message transport.Message
	end     error
	due     time.Time
}

func packetOf(m transport.Message) packet {
	m.Data = bytes.Clone(m.Data)
	return packet{message: m}
}

func (p packet) size() int { return len(p.message.Data) + framing }

// direction holds the packets that are going one way. Each has its own random numbers, so that
// traffic one way does not change the delays the other way.
type direction struct {
	packets []packet
	bytes   int
	faults  faults

	pushedAt time.Time     // messages that are pushed at one moment share a TCP packet
	heldUp   time.Duration // by that packet's loss or reordering
}

func (d *direction) push(p packet, now time.Time, opts *Options) {
	if !now.Equal(d.pushedAt) {
		d.pushedAt = now
		d.heldUp = d.faults.tcpDelay(opts)
	}
	p.due = now.Add(opts.Latency + d.faults.upTo(opts.Jitter) + d.heldUp)
	d.packets = append(d.packets, p)
	d.bytes += p.size()
}

// ready reports whether the oldest packet has arrived. Later ones wait behind it.
func (d *direction) ready(now time.Time) bool {
	return len(d.packets) > 0 && !d.packets[0].due.After(now)
}

func (d *direction) pop() packet {
	p := d.packets[0]
	d.packets[0] = packet{}
	d.packets = d.packets[1:]
	d.bytes -= p.size()
	return p
}

func (d *direction) clear() {
	d.packets = nil
	d.bytes = 0
}
