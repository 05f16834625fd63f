package netcode

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unicode/utf8"
)

const (
	varGroup    = 3  // bits that each further prefix bit adds to a variable-length number
	maxVarWidth = 52 // so that every number fits a double
	maxText     = 1024
)

// A bitWriter packs numbers least significant bit first.
type bitWriter struct {
	buf     []byte
	pending uint64
	used    uint // bits of pending
}

func (w *bitWriter) reset() {
	w.buf = w.buf[:0]
	w.pending = 0
	w.used = 0
}

func (w *bitWriter) start(t messageType) {
	w.reset()
	w.bits(uint64(t), 8)
}

// bits writes v, which must fit in n bits.
func (w *bitWriter) bits(v uint64, n uint) {
	w.pending |= v << w.used
	if w.used+n < 64 {
		w.used += n
		return
	}
	w.buf = binary.LittleEndian.AppendUint64(w.buf, w.pending)
	w.pending = v >> (64 - w.used)
	w.used = w.used + n - 64
}

func (w *bitWriter) flag(set bool) { w.bits(bit(set), 1) }

func (w *bitWriter) uvar(v uint64, k uint) {
	groups := varGroups(v, k)
	w.bits(1<<groups-1, groups+1)
	w.bits(v, k+varGroup*groups)
}

func varGroups(v uint64, k uint) uint {
	return (max(uint(bits.Len64(v)), k) - k + varGroup - 1) / varGroup
}

// uvarBits is how many bits uvar writes.
func uvarBits(v uint64, k uint) uint { return 1 + k + (1+varGroup)*varGroups(v, k) }

func (w *bitWriter) svar(v int64, k uint) { w.uvar(uint64(v<<1^v>>63), k) }

func (w *bitWriter) float(v float64) { w.bits(math.Float64bits(v), 64) }

func (w *bitWriter) text(s string) {
	w.uvar(uint64(len(s)), 4)
	for i := range len(s) {
		w.bits(uint64(s[i]), 8)
	}
}

func (w *bitWriter) length() (bits int) { return 8*len(w.buf) + int(w.used) }

// splice appends what another writer holds, at any alignment.
func (w *bitWriter) splice(other *bitWriter) {
	for rest := other.buf; len(rest) > 0; rest = rest[8:] {
		w.bits(binary.LittleEndian.Uint64(rest), 64)
	}
	w.bits(other.pending, other.used)
}

// finish pads to a whole byte and returns the message, which is valid until the next reset.
func (w *bitWriter) finish() []byte {
	size := len(w.buf) + int(w.used+7)/8
	w.buf = binary.LittleEndian.AppendUint64(w.buf, w.pending)[:size]
	w.pending = 0
	w.used = 0
	return w.buf
}

// finishWithBlob ends the message with whole bytes.
func (w *bitWriter) finishWithBlob(blob []byte) []byte {
	w.uvar(uint64(len(blob)), 7)
	w.buf = append(w.finish(), blob...)
	return w.buf
}

// A bitReader reads what bitWriter wrote. After the first failure every read gives zero, so callers check once at the end.
type bitReader struct {
	data    []byte
	pos     uint // in bits
	problem string
}

func (r *bitReader) ok() bool { return r.problem == "" }

func (r *bitReader) fail(problem string) {
	if r.ok() {
		r.problem = problem
	}
	r.pos = uint(len(r.data)) * 8
}

func (r *bitReader) left() uint { return uint(len(r.data))*8 - r.pos }

func (r *bitReader) bits(n uint) uint64 {
	if n > r.left() {
		r.fail("it ends early")
		return 0
	}
	rest := r.data[r.pos/8:]
	shift := r.pos % 8
	r.pos += n
	var v uint64
	if len(rest) >= 8 {
		v = binary.LittleEndian.Uint64(rest) >> shift
		if shift+n > 64 {
			v |= uint64(rest[8]) << (64 - shift)
		}
	} else {
		for i, b := range rest {
			v |= uint64(b) << (8 * i)
		}
		v >>= shift
	}
	return v & (1<<n - 1)
}

func (r *bitReader) flag() bool {
	if r.left() == 0 {
		r.fail("it ends early")
		return false
	}
	r.pos++
	return r.data[(r.pos-1)/8]>>((r.pos-1)%8)&1 == 1
}

func (r *bitReader) uvar(k uint) uint64 {
	for r.flag() {
		k += varGroup
		if k > maxVarWidth {
			r.fail("a number is too long")
			return 0
		}
	}
	return r.bits(k)
}

// upTo reads a variable-length number that may not exceed limit.
func (r *bitReader) upTo(limit uint64, k uint, what string) uint64 {
	v := r.uvar(k)
	if v > limit {
		r.fail(what + " is too large")
		return 0
	}
	return v
}

// index reads a position in a list of n; it is valid only if the reader is still ok.
func (r *bitReader) index(n int, k uint, what string) int {
	v := r.uvar(k)
	if v >= uint64(n) {
		r.fail("it names an unknown " + what)
		return 0
	}
	return int(v)
}

func (r *bitReader) tick() uint64 { return r.upTo(maxTick, 7, "the tick") }

func (r *bitReader) id() ID { return ID(r.upTo(math.MaxUint32, 7, "an entity id")) }

func (r *bitReader) svar(k uint) int64 {
	v := r.uvar(k)
	return int64(v>>1) ^ -int64(v&1)
}

func (r *bitReader) float() float64 { return math.Float64frombits(r.bits(64)) }

func (r *bitReader) text() string {
	var buf [maxText]byte
	text := buf[:r.upTo(maxText, 4, "a string")]
	r.utf8(text)
	return string(text)
}

// utf8 fills text from the stream.
func (r *bitReader) utf8(text []byte) {
	for i := range text {
		text[i] = byte(r.bits(8))
	}
	if !utf8.Valid(text) {
		r.fail("a string is not UTF-8")
	}
}

func (r *bitReader) blob() []byte {
	size := r.uvar(7)
	rest := r.data[(r.pos+7)/8:]
	if size > uint64(len(rest)) {
		r.fail("it ends early")
		return nil
	}
	r.pos = (r.pos+7)/8*8 + uint(size)*8
	return rest[:size]
}

// end reports the first failure, or bytes left over.
func (r *bitReader) end() error {
	if r.left() >= 8 {
		r.fail("it has bytes left over")
	}
	if r.ok() {
		return nil
	}
	return &detailed{ErrMalformed, r.problem}
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}
