package wasmstep

import (
	"errors"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
)

// The half that needs a JavaScript host is tested in ../test/wasm-step.test.js.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type (
	press  struct{ Column int }
	sensor struct{ Blocked bool }
)

func sense(c *netcode.Context[*gridmap.Map], s *sensor, in press) {
	s.Blocked = c.World.Blocked(in.Column, 0)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// welcome returns the first message of a server whose players are an S.
func welcome[S any](level *gridmap.Map, more ...netcode.Declaration) (message []byte) {
	var options netcode.ServerOptions
	if level != nil {
		options.Map = func() []byte { return must(level.MarshalBinary()) }
	}
	server := must(netcode.NewServer(&options, append(more, netcode.NewInput[press](), netcode.NewKind[S]("player"))...))
	peer := server.Join("ann")
	peer.Connect()
	server.Commit()
	peer.Update(nil, nil, func(m []byte) {
		if message == nil {
			message = append(message, m...)
		}
	})
	return message
}

func senseAt(r *runner[sensor, press], column int) (result sensor, err error) {
	state, err := r.run(netcode.Context[*gridmap.Map]{}, page{}, r.states.Append(nil, &result), r.inputs.Append(nil, &press{column}))
	if err != nil {
		return result, err
	}
	return result, r.states.Parse(state, &result)
}

type spark struct{ Age int }

func (s *spark) Step(*netcode.Context[*gridmap.Map]) { s.Age++ }

func TestEditsGoToThePageAndSpawnsRunTheirOwnStep(t *testing.T) {
	sparks := netcode.NewKind[spark]("spark")
	r := must(newRunner(func(c *netcode.Context[*gridmap.Map], _ *sensor, _ press) {
		c.World.Set(1, 0, 7)
		netcode.Spawn(c, sparks, spark{})
	}))
	must(0, r.receive(welcome[sensor](gridmap.MustRows(".."), sparks)))
	var edit [3]int
	p := page{
		ask:     func([]byte) []byte { return []byte{0} },
		setCell: func(x, y int, cell uint8) { edit = [3]int{x, y, int(cell)} },
	}
	var c netcode.Context[*gridmap.Map]
	must(r.run(c, p, r.states.Append(nil, &sensor{}), r.inputs.Append(nil, &press{})))
	var schema netcode.Schema[spark]
	var next spark
	must(0, schema.Parse(must(r.runOwn(c, p, "spark", schema.Append(nil, &spark{4}))), &next))
	if edit != [3]int{1, 0, 7} || r.world.At(1, 0) != gridmap.Floor || next.Age != 5 {
		t.Errorf("the page got the edit %v, the map here is %v, and the spark is %+v", edit, r.world, next)
	}
}

func TestEachWelcomeBringsItsOwnMapOrNone(t *testing.T) {
	r := must(newRunner(sense))
	for _, row := range []string{".#", ".."} {
		must(0, r.receive(welcome[sensor](gridmap.MustRows(row))))
		if got := must(senseAt(r, 1)).Blocked; got != (row[1] == '#') {
			t.Errorf("on %q the step saw blocked = %v", row, got)
		}
	}
	must(0, r.receive(welcome[sensor](nil)))
	if _, err := senseAt(r, 1); err == nil || !strings.Contains(err.Error(), "panicked: runtime error") {
		t.Errorf("a step that reads the map in a game with none: %v", err)
	}
}

func TestAStaleProgramIsToldWhichFieldDiffers(t *testing.T) {
	type newer struct{ Blocked, Stunned bool }
	err := must(newRunner(sense)).receive(welcome[newer](nil))
	if !errors.Is(err, netcode.ErrMismatch) || !strings.Contains(strings.ToLower(err.Error()), "stunned") {
		t.Errorf("got %v", err)
	}
}

func TestValuesThatAreCutShortAreRefused(t *testing.T) {
	if _, err := must(newRunner(sense)).run(netcode.Context[*gridmap.Map]{}, page{}, nil, nil); !errors.Is(err, netcode.ErrMalformed) {
		t.Errorf("got %v", err)
	}
}

func TestABadTagNamesItsField(t *testing.T) {
	type bad struct {
		Speed float64 `net:"step=fast"`
	}
	if _, err := newRunner(func(*netcode.Context[*gridmap.Map], *bad, press) {}); err == nil || !strings.Contains(err.Error(), "Speed") {
		t.Errorf("got %v", err)
	}
}
