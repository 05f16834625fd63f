package netcode

import "testing"

func TestValueKeptTooLongCannotWriteOutsideItsSlice(t *testing.T) {
	type bag struct {
		Items []uint8 `net:"len=2"`
		Rest  [8]int
	}
	l := NewEvent[bag]("bag").layout
	// The record's memory has since been used for something else.
	stale := Value{layout: l, record: make([]uint64, l.words)}
	stale.record[0] = 8
	var got bag
	must(t, Decode(stale, &got))
	if len(got.Items) > 2 {
		t.Errorf("%d elements were written into room for 2", len(got.Items))
	}
}
