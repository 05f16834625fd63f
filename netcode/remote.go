package netcode

import "reflect"

// What a Remote asks. Its twin is room/webclient/src/game/wasm-host.js.
const (
	askSelf = iota
	askSolids
	askNear
	askRead
	askSpawn
	askChange
	askRemove
	askEmit
)

// A Remote is for package room/webclient/wasmstep, not for games. It stands behind the [Context] of a step whose
// predictor is in another program, as a WebAssembly step's is in its page.
type Remote[W any] struct {
	// Client has read the game's welcome.
	Client *Client
	// Ask sends a request to the predictor, and returns the answer.
	Ask func(request []byte) []byte

	out   bitWriter
	boxes []box
	kinds map[string]*declaration // those that have a step of their own, once a step has spawned or changed one
}

// Attach makes c's methods and functions ask the predictor. They panic if a declaration is not the server's.
func (r *Remote[W]) Attach(c *Context[W]) { c.host = r }

// OwnStep runs the own step of an entity, on its state in the form of [Schema.Append], and returns the next.
func (r *Remote[W]) OwnStep(c *Context[W], kindName string, state []byte) ([]byte, error) {
	kind := r.kinds[kindName]
	if kind == nil {
		return state, nil
	}
	value := reflect.New(kind.layout.goType).Interface()
	in := bitReader{data: state}
	if err := readInto(&in, kind.layout, value); err != nil {
		return nil, err
	}
	value.(stepper[W]).Step(c)
	var out bitWriter
	kind.layout.writeFull(&out, kind.layout.recordOf(value))
	return out.finish(), nil
}

func readInto(in *bitReader, l *layout, value any) error {
	state := l.readFull(in, new([]uint64))
	if err := in.end(); err != nil {
		return err
	}
	l.load(pointerOf(value), &state, 0)
	return nil
}

func (r *Remote[W]) begin(what uint64, of *declaration, numbers ...float64) {
	r.out.reset()
	r.out.bits(what, 8)
	if of != nil {
		index, err := r.Client.find(of)
		if err != nil {
			panic(err)
		}
		r.out.uvar(uint64(index), 4)
	}
	for _, v := range numbers {
		r.out.float(v)
	}
}

func (r *Remote[W]) ask() *bitReader { return &bitReader{data: r.Ask(r.out.finish())} }

// askWith ends the request with a value, and whether it has a step of its own.
func (r *Remote[W]) askWith(of *declaration, value any) *bitReader {
	_, hasStep := value.(stepper[W])
	if hasStep && of.role == kindRole {
		if r.kinds == nil {
			r.kinds = map[string]*declaration{}
		}
		r.kinds[of.name] = of
	}
	r.out.flag(hasStep)
	of.layout.writeFull(&r.out, of.layout.recordOf(value))
	return r.ask()
}

func (r *Remote[W]) self() ID {
	r.begin(askSelf, nil)
	return r.ask().id()
}

func (r *Remote[W]) solids(area box, groups uint32) []box {
	r.begin(askSolids, nil, area[0], area[1], area[2], area[3], float64(groups))
	in := r.ask()
	r.boxes = r.boxes[:0]
	for in.flag() {
		r.boxes = append(r.boxes, box{in.float(), in.float(), in.float(), in.float()})
	}
	return r.boxes
}

func (r *Remote[W]) near(kind *declaration, x, y, radius float64) (ids []ID) {
	r.begin(askNear, kind, x, y, radius)
	in := r.ask()
	for in.flag() {
		ids = append(ids, in.id())
	}
	return ids
}

func (r *Remote[W]) read(kind *declaration, id ID, value any) bool {
	r.begin(askRead, kind, float64(id))
	in := r.ask()
	return in.flag() && readInto(in, kind.layout, value) == nil
}

func (r *Remote[W]) spawn(kind anyKind, value any) ID {
	r.begin(askSpawn, kind.declared())
	return r.askWith(kind.declared(), value).id()
}

func (r *Remote[W]) change(kind anyKind, id ID, value any) {
	r.begin(askChange, kind.declared(), float64(id))
	r.askWith(kind.declared(), value)
}

func (r *Remote[W]) remove(id ID) {
	r.begin(askRemove, nil, float64(id))
	r.ask()
}

func (r *Remote[W]) emit(event anyEvent, value any) {
	r.begin(askEmit, event.declared())
	r.askWith(event.declared(), value)
}
