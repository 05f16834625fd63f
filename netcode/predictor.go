package netcode

import (
	"math"
	"reflect"
	"slices"
	"time"
	"unsafe"
)

const (
	easeTime  = 100 * time.Millisecond // in which a correction shrinks to 1/e
	easedAway = 1e-6
)

// A predictor keeps the inputs that the server has not acknowledged, and the states that they should lead to.
type predictor struct {
	layout, input *layout // nil until Predict
	run           func(state, input []uint64, tick uint64, replay bool)

	sentAt []time.Duration
	inputs []uint64 // a record for each sentAt
	states []uint64 // and the state after it, while entity is set

	entity            *Entity
	confirmed         []uint64  // the state before the first pending input
	previous, current []uint64  // before and after the last input
	offset            []float64 // what is left of corrections, for each lerp field
	stale             bool      // the world has changed since states were computed
}

// Predict makes the client run step on the entity that it controls as soon as each input is sent, and reconcile that
// with the server. World returns the step's world, and may be nil. An entity whose kind is not an S is interpolated
// instead. If I is not the server's input or no kind is an S, the error from here or from receiving the welcome wraps
// [ErrMismatch].
func Predict[W, S, I any](c *Client, world func() W, step Step[W, S, I]) error {
	stateLayout, err := compile(reflect.TypeFor[S]())
	if err != nil {
		return err
	}
	inputLayout, err := compile(reflect.TypeFor[I]())
	if err == nil && c.welcomed {
		err = c.checkPredicted(stateLayout, inputLayout)
	}
	if err != nil {
		return err
	}
	var (
		context Context[W]
		state   S
		input   I
	)
	p := &c.predictor
	p.layout = stateLayout
	p.input = inputLayout
	p.entity = nil
	p.run = func(stateRecord, inputRecord []uint64, tick uint64, replay bool) {
		context = Context[W]{Tick: tick, DT: 1 / float64(c.tickRate), Replay: replay}
		if world != nil {
			context.World = world()
		}
		stateLayout.load(unsafe.Pointer(&state), &Value{record: stateRecord}, 0)
		inputLayout.load(unsafe.Pointer(&input), &Value{record: inputRecord}, 0)
		step(&context, &state, input)
		stateLayout.store(unsafe.Pointer(&state), stateRecord, nil)
	}
	if c.playing {
		c.reconcile(0)
	}
	return nil
}

func (p *predictor) reset() {
	p.sentAt = p.sentAt[:0]
	p.inputs = p.inputs[:0]
	p.entity = nil
}

func (p *predictor) add(now time.Duration, input []uint64, serverTick uint64) {
	p.sentAt = append(p.sentAt, now)
	p.inputs = append(p.inputs, input...)
	if p.entity != nil {
		p.predict(len(p.sentAt)-1, serverTick, false)
	}
}

// predict runs the ith pending input on current.
func (p *predictor) predict(i int, serverTick uint64, replay bool) {
	copy(p.previous, p.current)
	p.run(p.current, p.inputs[i*p.input.words:][:p.input.words], serverTick+uint64(i)+1, replay)
	p.states = append(p.states, p.current...)
	if p.entity.kind.layout.jumped(p.previous, p.current) {
		copy(p.previous, p.current)
	}
}

// reconcile drops acknowledged inputs and checks the prediction against the newest snapshot.
func (c *Client) reconcile(acked int) {
	p := &c.predictor
	p.sentAt = slices.Delete(p.sentAt, 0, acked)
	p.inputs = slices.Delete(p.inputs, 0, acked*c.input.words)
	self := c.Me()
	if self == nil || self != p.entity {
		p.adopt(self, c.tick)
		return
	}
	if acked > 0 {
		copy(p.confirmed, p.states[(acked-1)*p.layout.words:])
		p.states = slices.Delete(p.states, 0, acked*p.layout.words)
	}
	truth := self.Latest().record
	if !p.stale && slices.Equal(truth, p.confirmed) {
		return
	}
	if p.layout.mispredicted(truth, p.confirmed) {
		c.stats.Corrections++
	}
	p.correct(truth, c.tick, c.pacer.phase)
	if newest := self.newest(); newest.teleport && newest.tick == c.tick {
		clear(p.offset)
	}
}

// adopt starts predicting an entity, if it is of the predicted type.
func (p *predictor) adopt(e *Entity, serverTick uint64) {
	p.entity = nil
	if e == nil || p.layout == nil {
		return
	}
	if _, err := e.kind.layout.bind(p.layout.goType); err != nil {
		return
	}
	words := p.layout.words
	p.entity = e
	p.offset = resized(p.offset, len(p.layout.smoothed))
	p.confirmed = resized(p.confirmed, words)
	p.previous = resized(p.previous, words)
	p.current = resized(p.current, words)
	p.replay(e.Latest().record, serverTick)
}

func (p *predictor) replay(truth []uint64, serverTick uint64) {
	copy(p.confirmed, truth)
	copy(p.previous, truth)
	copy(p.current, truth)
	p.states = p.states[:0]
	p.stale = false
	for i := range p.sentAt {
		p.predict(i, serverTick, true)
	}
}

// correct replays from the server's state, and moves the jump that this makes on screen into offset, unless it
// is too far to glide.
func (p *predictor) correct(truth []uint64, serverTick uint64, phase float64) {
	for i, f := range p.layout.smoothed {
		p.offset[i] += p.unEased(f, phase)
	}
	p.replay(truth, serverTick)
	jumped := false
	for i, f := range p.entity.kind.layout.smoothed {
		p.offset[i] = f.between(p.unEased(f, phase), p.offset[i])
		jumped = jumped || f.tooFar(p.offset[i])
	}
	if jumped {
		clear(p.offset)
	}
}

func (p *predictor) unEased(f leaf, phase float64) float64 {
	return f.mix(p.previous[f.word], p.current[f.word], phase)
}

func (p *predictor) ease(elapsed time.Duration) {
	for i, offset := range p.offset {
		if offset != 0 {
			p.offset[i] *= math.Exp(-float64(elapsed) / float64(easeTime))
			if math.Abs(p.offset[i]) < easedAway {
				p.offset[i] = 0
			}
		}
	}
}

// drawn fills smooth with the lerp fields as they are drawn, part of the way through the last step.
func (p *predictor) drawn(phase float64, smooth []float64) []float64 {
	for i, f := range p.layout.smoothed {
		smooth[f.word] = f.wrap(p.unEased(f, phase) + p.offset[i])
	}
	return smooth
}
