package load

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gridtick/gridtick/transport"
)

const (
	// A tick is cut into slots of about a millisecond, and each bot acts in one.
	slots      = 32
	slotLength = time.Second / 30 / slots
	// Under churn a bot's link is cut about this often.
	ticksBetweenCuts = 10 * 30
)

// driver runs many bots on one goroutine, because a goroutine for each would
// spend more on waking up than the server does on the game.
type driver struct {
	options  *Options
	random   *rand.Rand
	arrivals chan *party
	replace  func() // asks for a new party
	tally    *tally

	parties []*party
	bySlot  [slots][]*bot
	probes  []*bot
}

func (d *driver) run(ctx context.Context) {
	due := time.Now()
	for slot := 0; ctx.Err() == nil; slot = (slot + 1) % slots {
		due = due.Add(slotLength)
		wait := time.Until(due)
		d.tally.countTurn(wait < -slots*slotLength)
		if wait > 0 {
			time.Sleep(wait)
		} else if wait < -time.Second {
			due = time.Now()
		}
		for _, b := range d.bySlot[slot] {
			d.act(b)
		}
		for _, b := range d.probes {
			if b.Game().Stats().PendingInputs > 0 {
				_ = b.Sleep(ctx, 0) // an end has been reported through OnLeft
			}
		}
		if slot == 0 {
			d.admit()
			d.retire()
		}
	}
}

// dismiss closes every bot, once run has returned and no more can arrive.
func (d *driver) dismiss() {
	d.admit()
	for _, p := range d.parties {
		p.leave()
	}
}

func (d *driver) act(b *bot) {
	if err := b.pilot.Steer(b.Game()); err != nil {
		b.fail(err)
	}
	_ = b.Update() // an end has been reported through OnLeft
	d.tally.countProgress(b, d.options.Wait)
	if b.played && !d.options.Wait {
		b.askForRematch()
	}
	if b.probe {
		d.tally.countStaleTime(b) // also of a freeze that never ends
	}
	if d.options.Churn > 0 && b.Connected() && d.random.IntN(ticksBetweenCuts) == 0 {
		b.conn.Close(transport.Lost)
	}
}

func (d *driver) admit() {
	for len(d.arrivals) > 0 {
		p := <-d.arrivals
		p.endsAt = time.Now().Add(time.Duration((0.5 + d.random.Float64()) * float64(d.options.Churn)))
		d.parties = append(d.parties, p)
		for _, b := range p.bots {
			b.tally = d.tally
			d.bySlot[b.slot] = append(d.bySlot[b.slot], b)
			// One probe to a slot, since the place in the tick decides the latency, and not all from the first rooms.
			taken := slices.ContainsFunc(d.probes, func(other *bot) bool { return other.slot == b.slot })
			if !taken && d.random.IntN(1+d.options.Rooms*d.options.Players/(4*slots)) == 0 {
				b.probe = true
				d.probes = append(d.probes, b)
			}
		}
	}
}

// retire ends the parties whose time is up. Half of their bots say goodbye,
// and the others vanish.
func (d *driver) retire() {
	d.parties = slices.DeleteFunc(d.parties, func(p *party) bool {
		if d.options.Churn == 0 || time.Now().Before(p.endsAt) {
			return false
		}
		for _, b := range p.bots {
			d.tally.countLane(b, false)
			isThis := func(other *bot) bool { return other == b }
			d.bySlot[b.slot] = slices.DeleteFunc(d.bySlot[b.slot], isThis)
			d.probes = slices.DeleteFunc(d.probes, isThis)
			if b.Connected() && d.random.IntN(2) == 0 {
				b.conn.Close(transport.Lost)
			}
		}
		p.leave()
		d.replace()
		return true
	})
}
