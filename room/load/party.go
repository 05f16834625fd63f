package load

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/internal/visit"
	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/webtransport"
)

// party is the bots of one room.
type party struct {
	bots   []*bot
	endsAt time.Time // under churn
}

type bot struct {
	*client.Client
	pilot  Pilot
	conn   transport.Conn // the latest; read it only while Connected
	slot   int            // the part of the tick in which it acts
	tally  *tally         // nil until a driver has the bot
	probe  bool           // reads every slot, to time acknowledgements
	played bool
	seen   netcode.Stats // as last counted
	tick   uint64        // likewise, at tickAt, which is zero outside a game
	tickAt time.Time
	// rematchAt is when it last asked for another game.
	rematchAt time.Time

	startedAt, snapshotAt, watchedUntil time.Time
	hadLane, hasLane                    bool
}

// gather connects a room's worth of bots, seats them and starts their game.
func gather(ctx context.Context, o *Options, seed uint64) (_ *party, err error) {
	p := &party{}
	defer func() {
		if err != nil {
			p.leave()
		}
	}()
	random := rand.New(rand.NewPCG(seed, 1))
	var seats visit.Party
	for i := range o.Players {
		b, err := connect(ctx, o, random)
		if err != nil {
			return nil, err
		}
		p.bots = append(p.bots, b)
		err = seats.Enter(ctx, b.Client, client.Request{Name: fmt.Sprint("bot ", i+1), Kind: o.visitor.Kind})
		if err == nil && i%32 == 31 { // a large room fills slowly, and those who wait must answer pings
			err = p.listen(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	if !o.Wait {
		err = seats.Start(ctx)
	}
	return p, err
}

func connect(ctx context.Context, o *Options, random *rand.Rand) (*bot, error) {
	b := &bot{pilot: o.Game.pilot(random.Uint64()), slot: random.IntN(slots)}
	options := client.Options{
		Dial: func(ctx context.Context, url string, dial *transport.DialOptions) (_ transport.Conn, err error) {
			dial.HTTPClient = o.HTTPClient
			b.conn, err = transport.Dial(ctx, url, dial)
			return b.conn, err
		},
		Lane:    webtransport.Dial,
		OnError: b.fail,
		OnLeft:  func(why transport.Reason) { b.fail(fmt.Errorf("out of the room: %w", why)) },
		Game:    netcode.ClientOptions{OnAck: b.noteAck, OnSnapshot: b.noteSnapshot},
	}
	var err error
	b.Client, err = o.visitor.Dial(ctx, o.URL, options)
	if err != nil {
		return nil, err
	}
	if o.Game.Predict != nil {
		err = o.Game.Predict(b.Client)
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *bot) noteAck(latency time.Duration) {
	if b.probe {
		b.tally.countAck(latency)
	}
}

func (b *bot) noteSnapshot(uint64) {
	if b.probe {
		b.tally.countStaleTime(b)
		b.snapshotAt = time.Now()
	}
}

// askForRematch keeps up the load on a game that ends. What is refused is asked again a second later.
func (b *bot) askForRematch() {
	r := b.Room()
	if r == nil || r.Playing || time.Since(b.rematchAt) < time.Second {
		return
	}
	b.rematchAt = time.Now()
	b.Ready(true)
	if r.IsHost() {
		b.Start()
	}
}

func (b *bot) fail(err error) {
	if b.tally != nil {
		b.tally.countError(err)
	}
}

func (p *party) listen(ctx context.Context) error {
	for _, b := range p.bots {
		if err := b.Sleep(ctx, 0); err != nil {
			return err
		}
	}
	return nil
}

func (p *party) leave() {
	for _, b := range p.bots {
		b.tally = nil
		b.probe = false
		b.Close()
	}
}
