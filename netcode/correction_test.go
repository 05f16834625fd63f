package netcode

import (
	"reflect"
	"testing"
)

func TestADifferenceNamesTheInnermostField(t *testing.T) {
	type item struct{ Count int }
	type state struct {
		Same  int
		Glow  int    `net:"cosmetic"`
		Items []item `net:"len=3"`
		Path  []bool `net:"len=3"`
	}
	l := NewKind[state]("state").layout
	valueOf := func(s state) Value { return Value{layout: l, record: l.recordOf(&s)} }
	predicted := valueOf(state{1, 1, []item{{1}, {2}}, []bool{true}})
	actual := valueOf(state{1, 2, []item{{1}, {3}}, nil})
	want := []Difference{{"items[1].count", int64(2), int64(3)}, {"path", []any{true}, []any{}}}
	if got := l.differences(nil, "", predicted, actual, 0); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
