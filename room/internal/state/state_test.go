package state

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"
)

func reload(t *testing.T, from, into any) *Document {
	t.Helper()
	codec := &Codec{}
	codec.Learn(into)
	text, err := codec.Encode(from)
	if err != nil {
		t.Fatal(err)
	}
	d, err := codec.Open(text)
	if err == nil {
		err = d.Read(into)
	}
	if err != nil {
		t.Fatalf("%v, in %s", err, text)
	}
	return d
}

type (
	point struct{ x, y int }
	level uint8
	node  struct {
		next *node
		n    int
	}
	stamped struct {
		time.Time
		note string
	}
	everything struct {
		point
		big      uint64
		least    int64
		floats   []float64
		single   float32
		texts    []string
		raw      []byte
		levels   [3]level
		empty    []int
		missing  []int
		byPoint  map[point][]string
		anything []any
		when     stamped
		Lock     sync.Mutex
	}
)

func TestEveryPlainValueComesBackExactly(t *testing.T) {
	from := &everything{
		point: point{1, -2}, big: math.MaxUint64, least: math.MinInt64, single: 0.1,
		floats: []float64{0.1, 1e308, 5e-324, math.Inf(-1)},
		texts:  []string{"", "\"<\\\n\x00é😀\u2028", "\xff\xfe", "NaN"},
		raw:    []byte{0, 255}, levels: [3]level{1, 2, 3}, empty: []int{},
		byPoint:  map[point][]string{{1, 2}: {"a"}, {2, 1}: nil},
		anything: []any{nil, 1, 1.0, uint8(1), "1", map[string]any{"$ref": true}},
		when:     stamped{time.Unix(5, 6).UTC(), "embedded methods hide no field"},
	}
	into := &everything{missing: []int{1}, big: 7}
	reload(t, from, into)
	if !reflect.DeepEqual(from, into) {
		t.Errorf("got %+v, want %+v", into, from)
	}

	var odd [2]float64
	reload(t, &[2]float64{math.NaN(), math.Copysign(0, -1)}, &odd)
	if !math.IsNaN(odd[0]) || !math.Signbit(odd[1]) {
		t.Errorf("got %v", odd)
	}
}

func TestARandomGeneratorGoesOn(t *testing.T) {
	from := struct{ r *rand.Rand }{rand.New(rand.NewPCG(1, 2))}
	from.r.Int()
	var into struct{ r *rand.Rand }
	reload(t, &from, &into)
	if from.r.Int() != into.r.Int() {
		t.Error("the copy draws other numbers")
	}
}

func TestSharedPointersStaySharedInALongRing(t *testing.T) {
	first := &node{}
	last := first
	for n := 1; n < 10_000; n++ {
		last.next = &node{n: n}
		last = last.next
	}
	last.next = first
	var into struct{ first, last *node }
	reload(t, &struct{ first, last *node }{first, last}, &into)
	if into.last.next != into.first || into.last.n != 9999 || into.first.next.n != 1 {
		t.Errorf("got %+v and %+v", into.first, into.last)
	}
}

func TestFieldsAreMatchedByName(t *testing.T) {
	shared := &point{1, 2}
	from := struct {
		removed, kept *point
		widened       int8
		b, a          string
	}{shared, shared, 7, "b", "a"}
	into := struct {
		a, b    string
		added   int
		widened float64
		kept    *struct{ y, z int }
	}{added: 100}
	d := reload(t, &from, &into)
	if into.a+into.b != "ab" || into.added != 100 || into.widened != 7 || into.kept.y != 2 || !d.Added {
		t.Errorf("got %+v", into)
	}
}

func TestLoadingWritesToNothingThatOtherGamesMayShare(t *testing.T) {
	type game struct {
		config *point
		list   []int
		table  map[int]int
	}
	common := game{&point{1, 1}, []int{1}, map[int]int{1: 1}}
	into := common
	reload(t, &game{&point{2, 2}, []int{2}, map[int]int{1: 2}}, &into)
	if common.config.x+common.list[0]+common.table[1] != 3 || into.config.x+into.list[0]+into.table[1] != 6 {
		t.Errorf("the shared values are %+v, and the game's %+v", common, into)
	}
}

func TestTheSameStateGivesTheSameBytes(t *testing.T) {
	state := map[point]*node{}
	for i := range 50 {
		state[point{i, i}] = &node{n: i}
	}
	first, _ := (&Codec{}).Encode(&state)
	second, _ := (&Codec{}).Encode(&state)
	if !bytes.Equal(first, second) {
		t.Error("two encodings differ")
	}
}

func TestWhatCannotComeBackIsRefusedByName(t *testing.T) {
	points := make([]point, 3)
	cycle := []any{nil}
	cycle[0] = cycle
	for want, value := range map[string]any{
		".onHit: a func() cannot be saved":  &struct{ onHit func() }{func() {}},
		".list[0].done: a chan int":         &struct{ list []struct{ done chan int } }{[]struct{ done chan int }{{make(chan int)}}},
		".held: an interface holds a state": &struct{ held any }{point{}},
		".target: it points into a slice": &struct {
			all    []point
			target *point
		}{points, &points[1]},
		"nested too deeply": &cycle,
	} {
		_, err := (&Codec{}).Encode(value)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	skipped := struct {
		onHit func() `save:"-"`
	}{func() {}}
	reload(t, &skipped, &skipped)
	if skipped.onHit == nil {
		t.Error("a skipped field was changed")
	}
}

func TestAValueThatNoLongerFitsIsAnErrorThatNamesItsField(t *testing.T) {
	for _, from := range []any{&struct{ n int }{300}, &struct{ n float64 }{0.5}, &struct{ n string }{"1"}, &struct{ n []int }{[]int{}}} {
		codec := &Codec{}
		text, _ := codec.Encode(from)
		d, _ := codec.Open(text)
		err := d.Read(&struct{ n uint8 }{})
		if err == nil || !strings.Contains(err.Error(), ".n: ") {
			t.Errorf("%+v: got %v", from, err)
		}
	}
}
