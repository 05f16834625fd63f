package netcode

import (
	"maps"
	"slices"
)

// seenSeconds is how long the server remembers where solid entities were.
const seenSeconds = 2

// StageOptions connect a [Stage] to its game. Any of them may be nil.
type StageOptions struct {
	// Audience returns the peers that can see a place, for [Emit]. By default all can.
	Audience func(x, y float64) []*Peer
	// OnOwned is called in each tick for each spawned entity that a peer owns, as it is put.
	OnOwned func(owner *Peer, e *Replica)
	// OnError gets the first mistake of each sort that a step makes, such as too many spawns.
	OnError func(err error)
}

// A Stage is where a [Server]'s steps run. It stands behind their [Context], and keeps the entities that they spawn.
// Package room/match drives one for you. By hand, each tick is:
//
//  1. [RunStep] for each input, inside [Peer.Step];
//  2. [Stage.Advance];
//  3. the game's own rules, which may use [Stage.Context], and its Puts;
//  4. [Stage.Commit], in place of [Server.Commit].
type Stage[W any] struct {
	stageCore
	stepping, outside Context[W]
}

// stageCore is the part of a Stage that does not depend on its world's type.
type stageCore struct {
	server  *Server
	options StageOptions

	inStep, inGame stepHost

	spawned  []*spawned // in order of spawning
	byID     map[ID]*spawned
	nearby   nearby
	indexed  []*declaration // the kinds in nearby: solid ones, and those that a step has spawned or looked for
	doubtful []ID           // in nearby, and perhaps not in the next Commit
	hasSolid bool
	reported []error

	record []uint64
	boxes  []box
}

// A spawned entity is one that the stage keeps and puts.
type spawned struct {
	id      ID
	kind    anyKind
	value   any   // a pointer to its state
	owner   *Peer // or nil
	removed bool
}

// NewStage is for package room/match, not for games. It returns the stage of a server, whose steps get the given world.
// Options may be nil.
func NewStage[W any](s *Server, world W, options *StageOptions) *Stage[W] {
	st := &Stage[W]{stageCore: stageCore{server: s}}
	if options != nil {
		st.options = *options
	}
	dt := 1 / float64(s.options.TickRate)
	st.inGame.stage = &st.stageCore
	st.stepping = Context[W]{World: world, DT: dt}
	st.outside = Context[W]{World: world, DT: dt, host: &st.inGame}
	for _, kind := range s.declared[kindRole] {
		if kind.layout.solidField != nil {
			st.hasSolid = true
			st.index(kind)
		}
	}
	return st
}

// Context returns a context for the game's own rules, with which they can do all that a step can. It has no Self, and
// what it spawns has no owner.
func (st *Stage[W]) Context() *Context[W] {
	st.outside.Tick = st.server.Tick()
	return &st.outside
}

// begin returns the context for one step.
func (st *Stage[W]) begin(id ID, peer *Peer) *Context[W] {
	st.inStep = stepHost{stage: &st.stageCore, id: id, peer: peer, inStep: true}
	st.stepping = st.outside // in case the last step changed it
	st.stepping.Tick = st.server.Tick()
	st.stepping.host = &st.inStep
	return &st.stepping
}

// RunStep is for package room/match, not for games. It runs a step on the state of the entity that p controls, as p's
// client predicts it: with the state's numbers quantised before and after. Later steps of this tick see the result.
// With a nil p the step is nobody's.
func RunStep[W, S, I any](st *Stage[W], p *Peer, kind *Kind[S], step Step[W, S, I], state *S, input I) {
	var id ID
	if p != nil {
		id = p.self
	}
	kind.Quantize(state)
	step(st.begin(id, p), state, input)
	kind.Quantize(state)
	if id == 0 || !slices.Contains(st.indexed, &kind.declaration) {
		return
	}
	// A game may also run inputs on what it does not put, or on things that the player does not control.
	known := st.server.byID[id]
	if known == nil && p.running == 0 || known != nil && known.kind == &kind.declaration {
		st.file(id, &kind.declaration, state)
	}
}

// Advance runs the step of each spawned entity that has one.
func (st *Stage[W]) Advance() {
	for _, e := range st.spawned { // not those that these steps add
		own, hasStep := e.value.(stepper[W])
		if e.removed || !hasStep {
			continue
		}
		own.Step(st.begin(e.id, nil))
		if !e.removed {
			st.keep(e)
		}
	}
}

// Commit puts the spawned entities, and calls [Server.Commit].
func (st *Stage[W]) Commit() { st.commit() }

func (st *stageCore) commit() {
	s := st.server
	st.spawned = slices.DeleteFunc(st.spawned, func(e *spawned) bool { return e.removed })
	for _, e := range st.spawned {
		st.put(e)
	}
	s.Commit()
	if len(st.indexed) == 0 {
		return
	}
	touched, gone := s.Touched()
	for _, e := range gone {
		st.doubtful = append(st.doubtful, e.id)
	}
	for _, e := range touched {
		if slices.Contains(st.indexed, e.kind) {
			st.nearby.file(e.id, e.kind, e.Value().record, s.tick)
		}
	}
	oldest := s.tick - min(s.tick, uint64(seenSeconds*s.options.TickRate))
	st.nearby.sweep(s, st.doubtful, oldest)
	st.doubtful = st.doubtful[:0]
	if st.hasSolid {
		for _, p := range s.peers {
			p.noteSent(oldest)
		}
	}
}

func (st *stageCore) put(e *spawned) {
	if e.owner == nil {
		e.kind.putAny(st.server, e.id, "", e.value)
		return
	}
	replica := e.kind.putAny(st.server, e.id, e.owner.id, e.value)
	if st.options.OnOwned != nil {
		st.options.OnOwned(e.owner, replica)
	}
}

// index starts to keep a kind in nearby.
func (st *stageCore) index(kind *declaration) {
	if slices.Contains(st.indexed, kind) {
		return
	}
	s := st.server
	s.indexOf(kind)
	st.indexed = append(st.indexed, kind)
	for _, e := range s.Replicas() {
		if e.kind == kind && e.bornAt <= s.tick {
			st.nearby.file(e.id, kind, e.Value().record, s.tick)
		}
	}
}

// keep rounds a spawned entity's new state as a client would, and shows it to later steps.
func (st *stageCore) keep(e *spawned) {
	kind := e.kind.declared()
	kind.layout.snap(pointerOf(e.value), false)
	st.file(e.id, kind, e.value)
}

func (st *stageCore) file(id ID, kind *declaration, value any) {
	st.record = resized(st.record, kind.layout.words)
	kind.layout.store(pointerOf(value), st.record, nil)
	st.nearby.file(id, kind, st.record, st.server.Tick())
	st.doubtful = append(st.doubtful, id)
}

func (st *stageCore) report(err error) {
	if st.options.OnError != nil && !slices.Contains(st.reported, err) {
		st.reported = append(st.reported, err)
		st.options.OnError(err)
	}
}

// A peerPast is what the server needs in order to know which solids a client saw.
type peerPast struct {
	sent    []uint64      // the ticks of its recent snapshots, oldest first
	changed map[ID]uint64 // the tick in which its step last changed an entity
}

func (p *Peer) noteSent(oldest uint64) {
	if p.past == nil {
		p.past = &peerPast{changed: map[ID]uint64{}}
	}
	p.past.sent = slices.DeleteFunc(p.past.sent, func(tick uint64) bool { return tick < oldest || tick == p.sentTick })
	p.past.sent = append(p.past.sent, p.sentTick)
	maps.DeleteFunc(p.past.changed, func(_ ID, tick uint64) bool { return tick < oldest })
}

// seenTick returns the snapshot whose solids stopped the running input on the client: the last that it had drawn.
func (p *Peer) seenTick() uint64 {
	if p == nil || p.past == nil || p.running == 0 {
		return forever
	}
	drawn := p.view / viewSteps
	if p.sentTick <= drawn {
		return p.sentTick
	}
	for _, tick := range slices.Backward(p.past.sent) {
		if tick <= drawn {
			return tick
		}
	}
	return forever
}
