package match

import (
	"fmt"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/transport"
)

// A game is what the room calls. It keeps those methods, and the input's type, off Match.
type game[I any] struct {
	match    *Match
	rules    Rules[I]
	declared *netcode.Input[I]
	input    I
	bots     map[*Player]func() I      // what Rules.Bot returned
	apply    func(netcode.Value, bool) // applyInput, bound once
}

func newGame[I any](m *Match, declared *netcode.Input[I], rules Rules[I]) *game[I] {
	g := &game[I]{match: m, rules: rules, declared: declared, bots: map[*Player]func() I{}}
	g.apply = g.applyInput
	g.rules.Plain.fillIn(m)
	m.sight.rule = m.options.Visible
	return g
}

func (g *game[I]) Join(member *room.Player) {
	p := g.match.add(member)
	if g.rules.Join != nil {
		g.rules.Join(p)
	}
}

func (g *game[I]) Leave(member *room.Player, why room.Reason) {
	p := g.match.members[member]
	p.peer.Flush(p.sendLast)
	g.match.remove(p)
	delete(g.bots, p)
	if g.rules.Leave != nil {
		g.rules.Leave(p, why)
	}
	p.Control(0)
}

func (g *game[I]) Drop(member *room.Player, why room.Reason) {
	p := g.match.members[member]
	p.peer.Disconnect()
	p.warnOfLostDownload(why)
	if g.rules.Drop != nil {
		g.rules.Drop(p, why)
	}
}

func (g *game[I]) Resume(member *room.Player) {
	p := g.match.members[member]
	p.connect()
	if g.rules.Resume != nil {
		g.rules.Resume(p)
	}
}

func (g *game[I]) Close(why room.Reason) {
	defer g.match.closeWatchers(why)
	if g.rules.Close != nil {
		g.rules.Close(why)
	}
}

func (g *game[I]) Receive(member *room.Player, message transport.Message) error {
	p := g.match.sender(member)
	switch {
	case message.Text:
		return g.rules.Plain.Receive(p, message.Data, func(seq uint64, input I) {
			if !p.binary {
				g.declared.Push(p.peer, seq, &input)
			}
		})
	case !p.binary:
		return fmt.Errorf("%w: messages are text frames", room.BadMessage)
	}
	if err := p.peer.Receive(message.Data); err != nil {
		return fmt.Errorf("%w: %w", room.BadMessage, err)
	}
	return nil
}

func (g *game[I]) Tick() {
	m := g.match
	m.nextSender = 0
	m.nextController = 0
	dropped := 0
	for _, p := range m.players {
		if p.Bot() {
			g.queueBotInput(p)
		}
		m.stepping = p
		dropped += p.peer.Step(g.apply)
	}
	// A spectator's inputs do nothing, but are acknowledged, and its commands are answered.
	for _, p := range m.spectators {
		m.stepping = p
		p.peer.Step(func(netcode.Value, bool) {})
	}
	m.stepping = nil
	if dropped > 0 {
		m.room.CountDroppedInputs(dropped)
	}
	m.stage.Advance()
	if m.options.Tick != nil {
		m.options.Tick(m)
	}
	if g.rules.Tick != nil {
		g.rules.Tick()
	}
	if m.options.CheckKept {
		g.checkKept()
	}
	m.world.publish(m.server)
	m.stage.Commit()
	m.sight.refile(m.server.Touched())
	for _, p := range m.players {
		g.update(p)
	}
	for _, p := range m.spectators {
		g.update(p)
	}
	m.updateWatchers()
}

func (g *game[I]) applyInput(value netcode.Value, starved bool) {
	if g.rules.Input == nil {
		return
	}
	_ = netcode.Decode(value, &g.input) // it is of this very type
	input := g.input
	if starved && g.rules.Neutral != nil {
		input = g.rules.Neutral(input)
	} else if starved {
		input = *new(I)
	}
	g.rules.Input(g.match.stepping, input)
}

// update sends a player the tick, unless its send rate skips this one or it has yet to read earlier ones.
func (g *game[I]) update(p *Player) {
	m := g.match
	if p.kept != nil {
		p.addKept()
	}
	p.placeEye()
	p.followLinkBudget()
	switch {
	case !p.Connected() || !p.peer.Due():
	case !p.peer.Throttle(p.Backlog()):
		if p.peer.Queued()-p.peer.QueuedMap() > m.options.MaxQueuedBytes {
			p.Disconnect(transport.SlowConsumer)
		}
	default:
		p.downloading = 0
		m.sight.update(p, m.server.Replicas())
		if !p.binary && !p.Bot() {
			g.rules.Plain.update(p)
		}
	}
	p.body = nil
	p.owned = p.owned[:0]
}

func (g *game[I]) Inspect() room.Scene { return g.match.scene() }
