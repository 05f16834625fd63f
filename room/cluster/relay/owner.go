package relay

import (
	"bytes"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/transport"
)

// RelayTo implements lobby.Relayer.
func (Relayer) RelayTo(codec room.Codec, token string) room.Codec {
	return &ownerCodec{Codec: codec, token: token}
}

// ownerCodec is the owner's end of a relay. It takes one seat, and once out of
// that seat it shows the lobby nothing more.
type ownerCodec struct {
	room.Codec
	token   string
	leaving bool // the mark has been sent
}

// Receive implements room.Codec.
func (o *ownerCodec) Receive(c *room.Client, m transport.Message) {
	switch {
	case !o.leaving:
		o.Codec.Receive(c, m)
	case bytes.Equal(m.Data, markOf(o.token)):
		c.Close(room.Left)
	default:
		c.Send(m)
	}
}

// Notify implements room.Codec.
func (o *ownerCodec) Notify(c *room.Client, e room.Event) {
	if o.leaving {
		return
	}
	o.Codec.Notify(c, e)
	switch e.Type {
	case room.Connected:
		_ = c.Enter(o.token) // a new connection has no seat, so this cannot fail
	case room.Refused, room.Exited:
		o.leaving = true
		c.Send(transport.Message{Data: markOf(o.token)})
	default:
	}
}
