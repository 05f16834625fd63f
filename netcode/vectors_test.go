package netcode

import (
	"bytes"
	"encoding/hex"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/goccy/go-json"
)

var update = flag.Bool("update", false, "rewrite the wire vectors")

const vectorsFile = "../room/webclient/test/vectors/wire.json"

const vectorsAbout = "Written by `go test ./netcode -run Vectors -update`. Bytes are hex. Longs, NaN and infinities are strings. " +
	"values: `fields` is a schema; snapping each `raw` gives `snapped`, and `delta` (all fields) leads to it from the one before. " +
	"sessions: for each step in order, at `at` ms, either set `input`, `call` a command, `receive` a message, or `update`. " +
	"`expect` lists what the client must send and report in that step. " +
	"`drawn` and `drawnTick` are rounded to 1e-6; all else is exact. Where `predicts` is set, the step is " +
	"x += dx*5*dt, y += dy*5*dt, shots += fire; then y -= 2000 if fire, dx is 0 and dy is -1."

type vectors struct {
	About    string          `json:"about"`
	Values   valueVectors    `json:"values"`
	Sessions []sessionVector `json:"sessions"`
}

type valueVectors struct {
	Fields string        `json:"fields"`
	Cases  []valueVector `json:"cases"`
}

type valueVector struct {
	Raw     any    `json:"raw"`
	Snapped any    `json:"snapped"`
	Delta   string `json:"delta"`
}

type sessionVector struct {
	Name     string       `json:"name"`
	Predicts bool         `json:"predicts"`
	Steps    []stepVector `json:"steps"`
}

type stepVector struct {
	At      float64        `json:"at"`
	Input   map[string]any `json:"input,omitempty"`
	Call    map[string]any `json:"call,omitempty"`
	Receive string         `json:"receive,omitempty"`
	Update  bool           `json:"update,omitempty"`
	Expect  map[string]any `json:"expect,omitempty"`
}

// portable makes a value safe for JSON and for JavaScript's numbers. Maps become objects in key order.
func portable(f *field, v any) any {
	switch v := v.(type) {
	case map[string]any:
		for name, member := range v {
			v[name] = portable(f.member(name), member)
		}
	case []any:
		for i := range v {
			v[i] = portable(f.elem, v[i])
		}
	case int64:
		if f.typ == longField {
			return strconv.FormatInt(v, 10)
		}
	case uint64:
		if f.typ == longField {
			return strconv.FormatUint(v, 10)
		}
	case float64:
		if !finite(v) {
			return map[string]string{"NaN": "NaN", "+Inf": "Infinity", "-Inf": "-Infinity"}[strconv.FormatFloat(v, 'g', -1, 64)]
		}
	}
	return v
}

func portableValue(v Value) any { return portable(&v.layout.field, v.Map()) }

// rawValue is a Go value by wire name, as it is before snapping.
func rawValue(f *field, v reflect.Value) any {
	switch {
	case f.typ == structField:
		members := map[string]any{}
		for _, m := range reflect.VisibleFields(v.Type()) {
			if member := f.member(map[bool]string{true: "pin", false: wireName(m.Name)}[m.Name == "Secret"]); member != nil {
				members[member.name] = rawValue(member, v.FieldByIndex(m.Index))
			}
		}
		return members
	case f.elem != nil:
		elements := []any{}
		for _, element := range v.Seq2() {
			elements = append(elements, rawValue(f.elem, element))
		}
		return elements
	case v.CanFloat():
		return v.Float()
	}
	return v.Interface()
}

func makeValueVectors() (out valueVectors) {
	l, random := crates.layout, rand.New(rand.NewPCG(2, 3))
	var w bitWriter
	l.writeFields(&w)
	out.Fields = hex.EncodeToString(w.finish())
	var raw sundry
	previous := l.blankRecord
	for i := range 60 {
		record := quantize(l, &raw, new([]uint64))
		w.reset()
		l.writeMembers(&w, previous, record, everything)
		out.Cases = append(out.Cases, valueVector{
			Raw:     portable(&l.field, rawValue(&l.field, reflect.ValueOf(raw))),
			Snapped: portableValue(Value{layout: l, record: record}),
			Delta:   hex.EncodeToString(w.finish()),
		})
		previous = record
		raw.mutate(random, 1+i%2)
	}
	return out
}

// witness runs a session's steps on a new client, and notes what it does.
type witness struct {
	t      *testing.T
	client *Client
	noted  map[string]any
}

func newWitness(t *testing.T, predicts bool) *witness {
	w := &witness{t: t}
	w.client = NewClient(&ClientOptions{
		Send: func(message []byte) {
			sent, _ := w.noted["sent"].([]string)
			w.noted["sent"] = append(sent, hex.EncodeToString(message))
		},
		OnStart: func() {
			c := w.client
			w.noted["welcome"] = map[string]any{"playerId": c.PlayerID(), "tickRate": c.TickRate(), "constants": c.Constants().Map()}
		},
		OnMap: func(_ uint64, data []byte) error { w.noted["map"] = hex.EncodeToString(data); return nil },
		OnCells: func(tick uint64, c []CellChange) {
			w.noted["cells"] = map[string]any{"tick": tick, "changes": slices.Clone(c)}
		},
		OnEvent: func(tick uint64, name string, v Value) {
			w.noted["event"] = map[string]any{"tick": tick, "name": name, "value": v.Map()}
		},
		OnSnapshot: w.noteSnapshot,
	})
	if predicts {
		must(t, Predict(w.client, func() float64 { return 1e9 }, walk))
	}
	return w
}

func (w *witness) noteSnapshot(tick uint64) {
	known := []any{}
	for e := range w.client.Known() {
		known = append(known, map[string]any{"id": e.ID(), "kind": e.Kind(), "owner": e.Owner(), "state": portableValue(e.Latest())})
	}
	stats := w.client.Stats()
	w.noted["snapshot"] = map[string]any{"tick": tick, "self": w.client.self, "state": w.client.State().Map(), "known": known,
		"pending": stats.PendingInputs, "corrections": stats.Corrections, "lostEvents": stats.LostEvents}
}

func (w *witness) run(step stepVector) map[string]any {
	w.noted = map[string]any{}
	c, now := w.client, time.Duration(round(step.At*1e6))
	switch {
	case step.Input != nil:
		must(w.t, SetInput(c, walkInput{step.Input["dx"].(float64), step.Input["dy"].(float64), step.Input["fire"].(bool)}))
	case step.Call != nil:
		must(w.t, buy.Call(c, order{step.Call["item"].(string)}, func(r receipt, err error) {
			w.noted["reply"] = map[string]any{"shots": r.Shots}
			if err != nil {
				w.noted["reply"] = err.Error()
			}
		}))
	case step.Update:
		c.Update(now)
		rounded := func(v float64) float64 { return math.Round(v*1e6) / 1e6 }
		drawn := map[string]any{}
		for e := range c.Entities() {
			v := e.Drawn()
			drawn[strconv.Itoa(int(e.ID()))] = map[string]any{"x": rounded(v.Number("x")), "y": rounded(v.Number("y")), "facing": rounded(v.Number("facing"))}
		}
		w.noted["drawn"], w.noted["drawnTick"] = drawn, rounded(c.DrawnTick())
	default:
		must(w.t, c.Receive(now, unhex(w.t, step.Receive)))
	}
	return w.noted
}

func unhex(t testing.TB, text string) []byte {
	data, err := hex.DecodeString(text)
	must(t, err)
	return data
}

// tape notes what happens to an actor, as steps for a witness.
type tape struct {
	actor *actor
	steps []stepVector
}

func record(a *actor, frames bool) *tape {
	tp := &tape{actor: a}
	a.onReceive = func(message []byte) { tp.add(stepVector{Receive: hex.EncodeToString(message)}) }
	a.hidden = !frames
	if frames {
		a.onFrame = func() { tp.add(stepVector{Update: true}) }
	}
	return tp
}

func (tp *tape) add(step stepVector) {
	step.At = float64(tp.actor.clock()) / 1e6
	tp.steps = append(tp.steps, step)
}

func (tp *tape) press(in walkInput) {
	tp.actor.press(in)
	tp.add(stepVector{Input: map[string]any{"dx": in.DX, "dy": in.DY, "fire": in.Fire}})
}

func (tp *tape) call(item string) {
	must(tp.actor.stage.t, buy.Call(tp.actor.Client, order{item}, nil))
	tp.add(stepVector{Call: map[string]any{"item": item}})
}

func (tp *tape) session(t *testing.T, name string, predicts bool) sessionVector {
	w := newWitness(t, predicts)
	for i, step := range tp.steps {
		tp.steps[i].Expect = w.run(step)
	}
	return sessionVector{name, predicts, tp.steps}
}

// tinyMap is 2 by 1 cells in gridmap's binary form, for clients that always decode the map.
var tinyMap = []byte{0x1, 0x2, 0x1, 0x0, 0x0, 0x1}

func replicationSession(t *testing.T) sessionVector {
	constants := struct{ Speed, Size float64 }{5, 0.8}
	s := newStage(t, &ServerOptions{FirstTick: 1 << 40, Seed: 0xfedcba98, Constants: constants, Map: func() []byte { return tinyMap }})
	s.server.lastID = math.MaxUint32 - 2
	a := s.watch("Zoë", 0, 0)
	tp, random := record(a, false), rand.New(rand.NewPCG(4, 5))
	mine, theirs, still, mover := s.server.NewID(), s.server.NewID(), s.spawn(walker{X: 1}), s.spawn(walker{Ammo: 3})
	var crate sundry
	for i := range 16 {
		s.onTick = func() {
			crate.mutate(random, 4)
			crates.Put(s.server, mine, map[bool]string{true: "Zoë", false: "other"}[i < 14], &crate)
			if i%8 < 3 {
				crates.Put(s.server, theirs, "other", &crate)
			}
			s.walkers[mover].X += 0.17
			scores.Set(s.server, &scoreboard{Points: i / 2 * 100, Round: 1})
		}
		a.backedUp = i >= 4 && i < 8
		switch i {
		case 1:
			a.peer.Control(still)
		case 2, 5:
			bangs.Broadcast(s.server, bang{-i})
			s.server.ChangeCells([]CellChange{{1, 0, uint8(i % 2)}})
		case 9:
			s.server.Teleport(mover)
		case 10:
			s.server.ReplaceMap()
			s.walkers[still].Ammo++
		case 12:
			a.peer.Connect()
		}
		s.run(tickTime)
	}
	return tp.session(t, "every field and message, skipped snapshots and a resume", false)
}

func predictionSession(t *testing.T) sessionVector {
	s := newStage(t, &ServerOptions{Map: func() []byte { return tinyMap }})
	buy.Handle(s.server, func(_ *Peer, o order) (receipt, error) {
		if o.Item != "gun" {
			return receipt{}, errors.New("sold out")
		}
		return receipt{s.actors[0].state.Shots}, nil
	})
	a := s.play("p1", 40*time.Millisecond, 30*time.Millisecond)
	a.frame = 23171 * time.Microsecond
	other := s.walkers[s.spawn(walker{})]
	s.onTick = func() {
		other.X, other.Facing = other.X+0.125, other.Facing+0.5
		a.peer.inputs.gaps = gapsToHold // so that this short session has a hold, and with it a queue depth
	}
	tp := record(a, true)
	for _, act := range []func(){
		func() { tp.press(walkInput{DX: 1}) },
		func() { tp.press(walkInput{DX: -0.3, DY: 0.7, Fire: true}); tp.press(walkInput{DX: -0.3, DY: 0.7}) },
		func() { tp.call("gun"); tp.call("tank") },
		func() { a.state.X += 2 },
		func() { a.state.Facing = 1 },
		func() { a.state.X += 20; s.server.Teleport(a.peer.Controlled()) },
		func() { a.state.X++; tp.press(leap); tp.press(walkInput{}) },
		func() { tp.press(walkInput{}) },
	} {
		act()
		s.run(300 * time.Millisecond)
	}
	return tp.session(t, "prediction on a jittery link, a tap, commands, a shove, a teleport and a leap", true)
}

func recapSession(t *testing.T) sessionVector {
	s := newStage(t, &ServerOptions{Seed: 0x80000000, MaxQueuedBytes: 150, Map: func() []byte { return tinyMap }})
	a := s.watch("p1", 50*time.Millisecond, 0)
	tp := record(a, false)
	s.spawn(walker{X: 1})
	s.countUp()
	for _, away := range []time.Duration{100 * time.Millisecond, 2 * time.Second} {
		s.run(700 * time.Millisecond)
		a.cut()
		s.run(away)
		a.peer.Connect()
	}
	s.run(700 * time.Millisecond)
	return tp.session(t, "receipts, a resume that repeats events, and one that has lost some", false)
}

func TestVectorsAreWhatTheServerWrites(t *testing.T) {
	sessions := []sessionVector{replicationSession(t), predictionSession(t), recapSession(t), sendRateSession(t), budgetSession(t)}
	data, err := json.Marshal(vectors{vectorsAbout, makeValueVectors(), sessions})
	must(t, err)
	for _, start := range []string{`{"raw":`, `{"at":`, `"sessions":`, `"values":`} {
		data = bytes.ReplaceAll(data, []byte(start), []byte("\n"+start))
	}
	data = append(data, '\n')
	if *update {
		must(t, os.WriteFile(vectorsFile, data, 0o644))
	}
	stored, err := os.ReadFile(vectorsFile)
	must(t, err)
	if !bytes.Equal(data, bytes.ReplaceAll(stored, []byte("\r"), nil)) {
		t.Fatal("the wire format has changed, which breaks released clients and replays; if that is meant, run with -update")
	}
}

func readVectors(t testing.TB) (v vectors) {
	data, err := os.ReadFile(vectorsFile)
	must(t, err)
	must(t, json.Unmarshal(data, &v))
	return v
}

func checkSameJSON(t *testing.T, what string, got, want any) {
	t.Helper()
	text, err := json.Marshal(got)
	must(t, err)
	var parsed any
	must(t, json.Unmarshal(text, &parsed))
	if !reflect.DeepEqual(parsed, want) {
		t.Fatalf("%s: got %v, want %v", what, parsed, want)
	}
}

func TestVectorsStillDecode(t *testing.T) {
	v := readVectors(t)
	schemas := schemaReader{bitReader: &bitReader{data: unhex(t, v.Values.Fields)}}
	l := schemas.layout()
	must(t, schemas.end())
	value := Value{layout: l, record: make([]uint64, l.words)}
	for _, c := range v.Values.Cases {
		r := bitReader{data: unhex(t, c.Delta)}
		l.readMembers(&r, value.record, everything)
		must(t, r.end())
		checkSameJSON(t, c.Delta, portableValue(value), c.Snapped)
	}
	for _, session := range v.Sessions {
		w := newWitness(t, session.Predicts)
		for i, step := range session.Steps {
			if noted := w.run(step); len(noted)+len(step.Expect) > 0 {
				checkSameJSON(t, session.Name+", step "+strconv.Itoa(i), noted, step.Expect)
			}
		}
	}
}
