package transport

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"testing"
	"time"
	"unicode/utf8"
)

// scriptedLink gives each read one chunk, and counts calls.
type scriptedLink struct {
	link
	chunks        [][]byte
	reads, writes int
}

func (l *scriptedLink) read(p []byte) (int, error) {
	l.reads++
	if len(l.chunks) == 0 {
		return 0, io.EOF
	}
	n := copy(p, l.chunks[0])
	if l.chunks[0] = l.chunks[0][n:]; len(l.chunks[0]) == 0 {
		l.chunks = l.chunks[1:]
	}
	return n, nil
}

func (l *scriptedLink) write(p []byte) (int, error) { l.writes++; return len(p), nil }
func (*scriptedLink) held() int                     { return 0 }
func (*scriptedLink) watch(bool) bool               { return false }
func (*scriptedLink) closeWrite()                   {}
func (*scriptedLink) close(time.Time)               {}

const fuzzLimit = 300

func scriptedTCP(framing Framing) *stream {
	s := newStream(Limits{MaxMessage: fuzzLimit, MessagesPerSecond: -1, BytesPerSecond: -1, CloseTimeout: time.Nanosecond}.forServer())
	s.codec = &tcpCodec{framing: framing, maxMessage: fuzzLimit, in: &s.in, out: &s.out}
	return s
}

type hijackable struct{ http.ResponseWriter }

func (hijackable) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return nil, bufio.NewReadWriter(bufio.NewReader(http.NoBody), nil), nil
}

// scriptedWebSocket uses the pool, so the fuzzer also finds anything that one
// connection leaves in it for the next.
func scriptedWebSocket() *stream {
	s, c := newWebSocket(scriptedTCP(0).limits, true)
	c.control = rateLimit{}
	r := httptest.NewRequest(http.MethodGet, "/", nil)
	r.Header = http.Header{
		"Connection": {"Upgrade"}, "Upgrade": {"websocket"},
		"Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"dGhlIHNhbXBsZSBub25jZQ=="},
	}
	if _, err := c.frames.Accept(hijackable{httptest.NewRecorder()}, r); err != nil {
		panic(err)
	}
	c.frames.UsePool()
	return s
}

// play feeds s the input in chunks, and returns what it delivers before it ends.
func play(s *stream, input []byte, chunk int) (got []Message, why Reason) {
	s.link = &scriptedLink{chunks: slices.Collect(slices.Chunk(input, chunk))}
	for {
		err := s.Poll(func(m Message) bool {
			m.Data = append([]byte{}, m.Data...)
			got = append(got, m)
			return true
		})
		if err != nil {
			return got, ReasonOf(err)
		}
	}
}

func TestATickIsOneReadAndOneWrite(t *testing.T) {
	s := scriptedWebSocket()
	inputs := bytes.Repeat([]byte{0x82, 0x81, 0, 0, 0, 0, 'x'}, 20)
	l := &scriptedLink{chunks: [][]byte{inputs, inputs, inputs}}
	s.link = l
	defer s.Close("")
	for tick := 1; tick <= 3; tick++ {
		echoed := 0
		_ = s.Poll(func(m Message) bool { echoed++; return s.Send(m) == nil })
		_ = s.Flush() // the second Flush has nothing to write
		if s.Flush() != nil || echoed != 20 || l.reads != tick || l.writes != tick {
			t.Fatalf("tick %d: %d messages, %d reads, %d writes", tick, echoed, l.reads, l.writes)
		}
	}
}

func TestOneLargeMessageDoesNotKeepItsMemory(t *testing.T) {
	s := scriptedTCP(0)
	s.link = &scriptedLink{}
	defer s.Close("")
	for size := range slices.Values(append([]int{1 << 20}, slices.Repeat([]int{26}, 30)...)) {
		if s.Send(Message{Data: make([]byte, size)}) != nil || s.Flush() != nil {
			t.Fatal(s.err)
		}
	}
	if kept := s.out.Cap(); kept > 1<<10 {
		t.Fatalf("%d bytes kept", kept)
	}
}

// FuzzWebSocket checks that, however bytes are split, a stream delivers the messages
// that its codec finds in them. Package ws compares the codec with the library.
func FuzzWebSocket(f *testing.F) {
	f.Add([]byte("\x81\x82\x01\x02\x03\x04ik\x89\x80\x00\x00\x00\x00\x88\x82\x00\x00\x00\x00\x03\xe8"), uint8(0))
	f.Add([]byte("\x01\x81\x00\x00\x00\x00a\x8a\x81\x00\x00\x00\x00p\x80\x81\x00\x00\x00\x00b"), uint8(3))
	f.Add(append([]byte("\x82\xfe\x00\x80\x01\x02\x03\x04"), make([]byte, 128)...), uint8(50))
	f.Add([]byte("\x82\xff\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00a\x82\xff\xff\xff\xff\xff\xff\xff\xff\xff"), uint8(7))
	f.Fuzz(func(t *testing.T, input []byte, chunk uint8) {
		input = input[:min(len(input), minPollBudget)]
		whole := scriptedWebSocket()
		whole.in.Write(input)
		var want []Message
		for {
			m, ok, _ := whole.codec.decode(time.Time{})
			if !ok || m.Text && !utf8.Valid(m.Data) {
				break
			}
			want = append(want, Message{Text: m.Text, Data: append([]byte{}, m.Data...)})
		}
		if got, why := play(scriptedWebSocket(), input, int(chunk)+1); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v and then %s, want %v", got, why, want)
		}
	})
}

// FuzzTCP checks that the messages encode back to the input, up to a frame that
// is unfinished or too long.
func FuzzTCP(f *testing.F) {
	f.Add([]byte("\x02\x00\x00\x00\x01\x00\x00\x00\x08\x01"), uint8(0), false)
	f.Add([]byte("\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x01\xff\xff\xff\xff"), uint8(4), true)
	f.Fuzz(func(t *testing.T, input []byte, chunk uint8, bigEndian bool) {
		framing := LengthIDLittleEndian
		if bigEndian {
			framing = IDLengthBigEndian
		}
		got, why := play(scriptedTCP(framing), input, int(chunk)+1)
		again := scriptedTCP(framing)
		for _, m := range got {
			_ = again.Send(m)
		}
		rest, ok := bytes.CutPrefix(input, again.out.Peek())
		if !ok || (len(rest) == 0) != (why == Closed) {
			t.Fatalf("%x gave %v and then %s", input, got, why)
		}
		if len(rest) >= tcpHeader {
			_, length := framing.parse(rest)
			if tooLong := length > fuzzLimit; tooLong != (why == TooLarge) || !tooLong && len(rest) >= tcpHeader+int(length) {
				t.Fatalf("%x was left over, with %s", rest, why)
			}
		}
	})
}
