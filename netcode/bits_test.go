package netcode

import (
	"errors"
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestBitsReadBackAtAnyAlignment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		widths := rapid.SliceOf(rapid.UintRange(0, 64)).Draw(t, "widths")
		signed := rapid.Int64Range(-2*maxCode, 2*maxCode).Draw(t, "signed")
		pattern := rapid.Uint64().Draw(t, "pattern")
		var w, part bitWriter
		for _, n := range widths {
			part.reset()
			part.bits(pattern&(1<<n-1), n)
			part.svar(signed, 7)
			w.splice(&part)
			w.svar(signed, 4)
		}
		r := bitReader{data: w.finishWithBlob([]byte("tail"))}
		for _, n := range widths {
			if r.bits(n) != pattern&(1<<n-1) || r.svar(7) != signed || r.svar(4) != signed {
				t.Fatalf("wrong value after a width of %d", n)
			}
		}
		if blob := r.blob(); string(blob) != "tail" || r.end() != nil {
			t.Fatalf("ended with %q, %v", blob, r.end())
		}
	})
}

func TestReaderRefusesWhatDoesNotFit(t *testing.T) {
	for name, c := range map[string]struct {
		write func(*bitWriter)
		read  func(*bitReader)
	}{
		"endless number": {func(w *bitWriter) { w.bits(math.MaxUint64, 64) }, func(r *bitReader) { r.uvar(0) }},
		"huge blob":      {func(w *bitWriter) { w.uvar(1<<50, 7) }, func(r *bitReader) { r.blob() }},
		"huge string":    {func(w *bitWriter) { w.uvar(1<<50, 4) }, func(r *bitReader) { r.text() }},
		"invalid text":   {func(w *bitWriter) { w.text("\xff") }, func(r *bitReader) { r.text() }},
		"left over":      {func(w *bitWriter) { w.bits(0, 9) }, func(r *bitReader) { r.flag() }},
	} {
		var w bitWriter
		c.write(&w)
		r := bitReader{data: w.finish()}
		c.read(&r)
		if !errors.Is(r.end(), ErrMalformed) {
			t.Errorf("%s: got %v", name, r.end())
		}
	}
}
