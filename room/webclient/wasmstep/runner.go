package wasmstep

import (
	"errors"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
)

// runner runs a step on values in their wire form, which is the one form that Go and the page both know.
type runner[S, I any] struct {
	step   netcode.Step[*gridmap.Map, S, I]
	states netcode.Schema[S]
	inputs netcode.Schema[I]

	client *netcode.Client // reads welcomes, and so compares the server's types with S and I
	remote netcode.Remote[*gridmap.Map]
	world  *gridmap.Map
	result []byte
}

func newRunner[S, I any](step netcode.Step[*gridmap.Map, S, I]) (*runner[S, I], error) {
	r := &runner[S, I]{step: step}
	var err error
	r.states, err = netcode.NewSchema[S]()
	if err != nil {
		return nil, err
	}
	r.inputs, err = netcode.NewSchema[I]()
	if err != nil {
		return nil, err
	}
	r.client = netcode.NewClient(&netcode.ClientOptions{OnMap: r.loadMap})
	r.remote.Client = r.client
	return r, netcode.Predict(r.client, nil, step)
}

// receive takes a welcome, or a message that replaces the map.
func (r *runner[S, I]) receive(message []byte) error { return r.client.Receive(0, message) }

func (r *runner[S, I]) loadMap(_ uint64, data []byte) error {
	r.world = nil
	if len(data) == 0 {
		return nil
	}
	r.world = new(gridmap.Map)
	return r.world.UnmarshalBinary(data)
}

// A page is the predictor that a step runs for. The zero page answers nothing.
type page struct {
	ask     func(request []byte) []byte
	setCell func(x, y int, cell uint8)
}

// run returns the state after one step. It is valid until the next run.
func (r *runner[S, I]) run(c netcode.Context[*gridmap.Map], p page, stateBytes, inputBytes []byte) ([]byte, error) {
	var (
		state S
		input I
	)
	if err := errors.Join(r.states.Parse(stateBytes, &state), r.inputs.Parse(inputBytes, &input)); err != nil {
		return nil, err
	}
	if err := r.within(&c, p, func() { r.step(&c, &state, input) }); err != nil {
		return nil, err
	}
	r.result = r.states.Append(r.result[:0], &state)
	return r.result, nil
}

// runOwn returns an entity's state after its own step.
func (r *runner[S, I]) runOwn(c netcode.Context[*gridmap.Map], p page, kind string, state []byte) (next []byte, err error) {
	panicked := r.within(&c, p, func() { next, err = r.remote.OwnStep(&c, kind, state) })
	return next, errors.Join(err, panicked)
}

// within completes a context and runs a step in it. The step's edits go to the page's map, and are taken back here:
// this map follows the page's.
func (r *runner[S, I]) within(c *netcode.Context[*gridmap.Map], p page, step func()) (err error) {
	c.World = r.world
	if p.ask != nil {
		r.remote.Ask = p.ask
		r.remote.Attach(c)
	}
	guarded := func() {
		// An uncaught panic would end the program, and with it every later step.
		defer func() {
			if cause := recover(); cause != nil {
				err = errors.New("the step panicked: " + describe(cause))
			}
		}()
		step()
	}
	undo := r.world.Try(guarded, func(x, y int, _, cell uint8) {
		if p.setCell != nil {
			p.setCell(x, y, cell)
		}
	})
	if undo != nil {
		undo()
	}
	return err
}

// describe does without fmt, which would add to every download.
func describe(cause any) string {
	switch cause := cause.(type) {
	case error:
		return cause.Error()
	case string:
		return cause
	}
	return "its value is neither an error nor a string"
}
