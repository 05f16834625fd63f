package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
)

// The first bytes of two messages, from docs/protocol.md.
const (
	welcomeMessage = 1
	inputMessage   = 17
)

const (
	// ownInputs is how many inputs a light bot makes in a zone before it repeats the last.
	ownInputs = 3
	// From then on it reads only in one update of readEvery.
	readEvery = 4
)

// A lightBot costs the server what a whole client does, and leaves it more of the machine. It plays its first ticks in each
// zone. After those it sends the same input every tick, and reads its messages without decoding them.
type lightBot struct {
	conn      transport.Conn
	game      *netcode.Client
	began     time.Time
	updates   int
	inputs    int // since the last welcome
	lastInput []byte
}

func joinLight(ctx context.Context, identity, zone string) (*lightBot, error) {
	header := http.Header{"Authorization": {"Bearer " + identity}}
	conn, err := transport.Dial(ctx, *botsURL, &transport.DialOptions{Protocols: []string{lobby.Protocol}, Header: header})
	if err != nil {
		return nil, err
	}
	b := &lightBot{conn: conn, began: time.Now(), updates: rand.N(readEvery)}
	b.game = netcode.NewClient(&netcode.ClientOptions{Send: b.send})
	request := fmt.Appendf(nil, `{"type": "quick_match", "data": {"playerName": "Bot", "properties": {"map": %q}}}`, zone)
	return b, conn.Send(transport.Message{Text: true, Data: request})
}

func (b *lightBot) send(message []byte) {
	if message[0] == inputMessage {
		b.inputs++
		b.lastInput = append(b.lastInput[:0], message...)
	}
	_ = b.conn.Send(transport.Message{Data: message}) // Flush reports an end
}

func (b *lightBot) Update() error {
	b.updates++
	repeats := b.inputs >= ownInputs
	if !repeats || b.updates%readEvery == 0 {
		err := b.conn.Poll(b.receive)
		if err != nil {
			return err
		}
	}
	switch {
	case b.inputs >= ownInputs:
		b.send(b.lastInput)
	case b.game.Playing():
		err := netcode.SetInput(b.game, input{DX: 1})
		if err != nil {
			return err
		}
		b.game.Update(time.Since(b.began))
	}
	return b.conn.Flush()
}

func (b *lightBot) receive(m transport.Message) bool {
	if m.Text {
		return true
	}
	if m.Data[0] == welcomeMessage {
		b.inputs = 0
	}
	if b.inputs < ownInputs {
		_ = b.game.Receive(time.Since(b.began), m.Data) // the whole clients would fail too
	}
	return true
}
