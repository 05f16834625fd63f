package netcode

import (
	"reflect"
	"slices"
	"time"
	"unsafe"
)

// A predictor keeps the inputs that the server has not acknowledged, and the states that they should lead to.
// What steps do besides is in the client's forecast and edits.
type predictor struct {
	layout, input *layout // nil until Predict
	run           func(state, input []uint64)
	runOwnStep    func(value any)

	sentAt  []time.Duration
	drawnAt []uint64 // the tick that was drawn at each sentAt
	inputs  []uint64 // a record for each
	states  []uint64 // and the state after it, while entity is set

	entity    *Entity
	motion    motion
	confirmed []uint64 // the state before the first pending input
	lastInput []uint64 // the one that led to it
	stale     bool     // the world has changed since states were computed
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
	r := &runner[W, S, I]{client: c, world: world, step: step}
	r.call = r.callStep
	r.noteEdit = c.noteEdit
	worldType := reflect.TypeFor[W]()
	r.mayUndo = worldType.Kind() == reflect.Interface || worldType.Implements(reflect.TypeFor[trier]())
	p := &c.predictor
	p.layout = stateLayout
	p.input = inputLayout
	p.run = r.run
	p.runOwnStep = r.runOwnStep
	p.entity = nil
	if c.playing {
		c.reconcile(0)
	}
	return nil
}

// A runner is the part of a predictor that knows the game's Go types.
type runner[W, S, I any] struct {
	client  *Client
	world   func() W
	step    Step[W, S, I]
	mayUndo bool // false spares each step from boxing a world that is no trier

	context Context[W]
	state   S
	input   I

	// Bound once, so that a step allocates nothing.
	call     func()
	noteEdit func(x, y int, before, after uint8)
}

func (r *runner[W, S, I]) begin() {
	c := r.client
	f := &c.forecast
	r.context = Context[W]{Tick: c.tick + f.input - f.acked, DT: 1 / float64(c.tickRate), Replay: f.replay, host: f}
	if r.world != nil {
		r.context.World = r.world()
	}
}

func (r *runner[W, S, I]) callStep() { r.step(&r.context, &r.state, r.input) }

func (r *runner[W, S, I]) run(state, input []uint64) {
	c := r.client
	r.begin()
	c.predictor.layout.load(unsafe.Pointer(&r.state), &Value{record: state}, 0)
	c.predictor.input.load(unsafe.Pointer(&r.input), &Value{record: input}, 0)
	undo := r.try(r.call, r.noteEdit)
	if undo != nil {
		c.edits.undo = append(c.edits.undo, undo)
	}
	c.predictor.layout.store(unsafe.Pointer(&r.state), state, nil)
}

// runOwnStep runs an entity's own step, whose edits to the map are the server's to make.
func (r *runner[W, S, I]) runOwnStep(value any) {
	own, hasStep := value.(stepper[W])
	if !hasStep {
		return
	}
	r.begin()
	undo := r.try(func() { own.Step(&r.context) }, func(int, int, uint8, uint8) {})
	if undo != nil {
		undo()
	}
}

func (r *runner[W, S, I]) try(step func(), edited func(x, y int, before, after uint8)) (undo func()) {
	if r.mayUndo && r.world != nil {
		world, canUndo := any(r.context.World).(trier)
		if canUndo {
			return world.Try(step, edited)
		}
	}
	step()
	return nil
}

func (p *predictor) reset() {
	p.sentAt = p.sentAt[:0]
	p.drawnAt = p.drawnAt[:0]
	p.inputs = p.inputs[:0]
	p.lastInput = p.lastInput[:0]
	p.entity = nil
}

// rest ends the last step of everything that is predicted.
func (c *Client) rest() {
	c.predictor.motion.rest()
	for _, e := range c.forecast.entities {
		e.rest()
	}
}

func (c *Client) ease(elapsed time.Duration) {
	c.predictor.motion.ease(elapsed)
	for _, e := range c.forecast.entities {
		e.ease(elapsed)
	}
}

// addPending predicts an input that has just been sent.
func (c *Client) addPending(now time.Duration, drawn uint64, input []uint64) {
	p := &c.predictor
	p.sentAt = append(p.sentAt, now)
	p.drawnAt = append(p.drawnAt, drawn)
	p.inputs = append(p.inputs, input...)
	if p.entity != nil {
		c.predict(len(p.sentAt)-1, false)
	}
}

// predict runs the ith pending input.
func (c *Client) predict(i int, replay bool) {
	p, f := &c.predictor, &c.forecast
	f.input = f.acked + uint64(i) + 1
	f.drawn = p.drawnAt[i]
	f.replay = replay
	f.spawns = 0
	c.rest()
	p.run(p.motion.current, p.inputs[i*p.input.words:][:p.input.words])
	p.states = append(p.states, p.motion.current...)
	p.motion.endStep()
	f.stepEntities()
}

// reconcile drops acknowledged inputs and checks the prediction against the newest snapshot.
func (c *Client) reconcile(acked int) {
	p := &c.predictor
	if acked > 0 {
		p.lastInput = append(p.lastInput[:0], p.inputs[(acked-1)*c.input.words:acked*c.input.words]...)
	}
	p.sentAt = slices.Delete(p.sentAt, 0, acked)
	p.drawnAt = slices.Delete(p.drawnAt, 0, acked)
	p.inputs = slices.Delete(p.inputs, 0, acked*c.input.words)
	differences := c.forecast.acknowledge(acked)
	differences = c.checkEdits(differences)
	self := c.Me()
	if self == nil || self != p.entity {
		c.adopt(self)
		return
	}
	if acked > 0 {
		copy(p.confirmed, p.states[(acked-1)*p.layout.words:])
		p.states = slices.Delete(p.states, 0, acked*p.layout.words)
	}
	truth := self.Latest()
	if !p.stale && !c.forecast.busy() && !c.edits.busy() && slices.Equal(truth.record, p.confirmed) {
		return
	}
	predicted := Value{layout: truth.layout, record: p.confirmed}
	wrong := len(differences) > 0 || p.layout.mispredicted(truth.record, p.confirmed)
	if wrong && c.options.OnCorrection != nil {
		differences = append(truth.layout.differences(nil, "", predicted, truth, 0), differences...)
	}
	p.motion.beginCorrection(c.pacer.phase)
	c.replay()
	p.motion.endCorrection(c.pacer.phase)
	if newest := self.newest(); newest.teleport && newest.tick == c.tick {
		clear(p.motion.offset)
	}
	if wrong {
		c.countCorrection(differences)
	}
}

func (c *Client) countCorrection(differences []Difference) {
	c.stats.Corrections++
	if c.options.OnCorrection == nil {
		return
	}
	input := Value{layout: c.input, record: c.input.blankRecord}
	if c.forecast.acked > 0 {
		input.record = c.predictor.lastInput
	}
	c.options.OnCorrection(Correction{c.tick, c.forecast.acked, input.Map(), differences})
}

// adopt starts predicting an entity, if it is of the predicted type.
func (c *Client) adopt(e *Entity) {
	p := &c.predictor
	p.entity = nil
	if e != nil && p.layout != nil {
		if _, err := e.kind.layout.bind(p.layout.goType); err == nil {
			p.entity = e
			p.motion.init(e.kind.layout)
			p.confirmed = resized(p.confirmed, p.layout.words)
		}
	}
	c.replay()
}

// replay takes back all that was predicted, and runs the pending inputs again on the newest snapshot.
func (c *Client) replay() {
	p, f := &c.predictor, &c.forecast
	c.undoEdits(c.tick)
	p.states = p.states[:0]
	p.stale = false
	if p.entity != nil {
		copy(p.confirmed, p.entity.Latest().record)
		p.motion.restAt(p.confirmed)
	}
	rewound := len(f.entities)
	f.input = f.acked
	f.replay = true
	f.rewind()
	for i := 0; p.entity != nil && i < len(p.sentAt); i++ {
		c.predict(i, true)
	}
	f.settle(rewound)
}
