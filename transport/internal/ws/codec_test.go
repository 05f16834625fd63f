//go:build !js

package ws

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestTheCodecAndThePlainLibraryAgreeOnGeneratedFrames(t *testing.T) {
	for _, server := range []bool{true, false} {
		ends := map[string]int{}
		for seed := range uint64(2000) {
			input := generate(seed, server)
			want := runLibrary(t, input, server)
			ends[strings.Fields(want.End)[0]]++
			for _, pieceSize := range []int{1, 2 + int(seed%100), len(input)} {
				if got := runCodec(t, input, server, pieceSize); !reflect.DeepEqual(got, want) {
					t.Fatalf("server %t, seed %d, pieces of %d:\ngot  %.40q\nwant %.40q", server, seed, pieceSize, got, want)
				}
			}
		}
		for _, end := range []string{"open", "closed", "broken", "too"} {
			if ends[end] < 50 {
				t.Errorf("the generator rarely reaches some end: %v", ends)
			}
		}
	}
}

// Clients take turns a few bytes at a time, on several goroutines, while others
// break rules, close and stop in the middle of messages.
func TestClientsThatShareThePoolEachActAsIfAlone(t *testing.T) {
	for group := range uint64(4) {
		t.Run(fmt.Sprint(group), func(t *testing.T) {
			t.Parallel()
			wants := map[*session]result{}
			var open []*session
			for i := range uint64(300) {
				input := generate(10_000+300*group+i, true)
				s := newSession(t, input, true)
				wants[s] = runLibrary(t, input, true)
				open = append(open, s)
			}
			random := rand.New(rand.NewPCG(group, 1))
			for len(open) > 0 {
				i := random.IntN(len(open))
				s := open[i]
				s.feed(1 + random.IntN(100))
				if !s.done() {
					continue
				}
				if got := s.finish(); !reflect.DeepEqual(got, wants[s]) {
					t.Fatalf("got  %.40q\nwant %.40q", got, wants[s])
				}
				open = slices.Delete(open, i, i+1)
			}
		})
	}
}

func TestTheNextClientFindsNothingOfTheLastInThePool(t *testing.T) {
	// Each message is in two frames, since one short frame would not reach the library.
	const hello = "\x01\x82\x00\x00\x00\x00he\x80\x83\x00\x00\x00\x00llo"
	want := runLibrary(t, []byte(hello), true)
	for name, input := range map[string]string{
		"a message":         "\x02\x83\x00\x00\x00\x00sec\x80\x83\x00\x00\x00\x00ret",
		"a text":            "\x01\x83\x00\x00\x00\x00sec\x80\x83\x00\x00\x00\x00ret",
		"a ping":            "\x89\x86\x00\x00\x00\x00secret",
		"half a frame":      "\x82\x86\x00\x00\x00\x00sec",
		"half a message":    "\x02\x86\x00\x00\x00\x00secret",
		"a close":           "\x88\x88\x00\x00\x00\x00\x03\xe8secret",
		"a bad close":       "\x88\x88\x00\x00\x00\x00\x00\x07secret",
		"an unknown opcode": "\x83\x86\x00\x00\x00\x00secret",
	} {
		t.Run(name, func(t *testing.T) {
			// Whether the pool keeps or drops it, every client is given this one.
			shared := newPooledConn()
			usual := pool.New
			t.Cleanup(func() { pool.New = usual })
			pool.New = nil
			for pool.Get() != nil {
			}
			last := newSession(t, []byte(input), true)
			pool.New = func() any {
				if last.own == shared {
					return usual()
				}
				return shared
			}
			last.feed(len(input))
			if last.own == nil && (shared.socket.in != nil || shared.socket.out != nil) {
				t.Error("the pool still points at the last client's bytes")
			}
			sent := last.Out.Len()
			if got := runCodec(t, []byte(hello), true, len(hello)); !reflect.DeepEqual(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
			if last.Out.Len() != sent {
				t.Error("the last client was sent the next one's bytes")
			}
		})
	}
}

// FuzzCodec compares only the messages: on a frame that is cut short, the codec
// may see a fault in the header sooner than the library does.
func FuzzCodec(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(generate(seed, true), uint8(7*seed))
	}
	f.Add([]byte("\x82\xff\xff\xff\xff\xff\xff\xff\xff\xff"), uint8(7))
	f.Fuzz(func(t *testing.T, input []byte, pieceSize uint8) {
		input = input[:min(len(input), minFragmentHeaders)]
		want := runLibrary(t, input, true).Received
		if got := runCodec(t, input, true, int(pieceSize)+1).Received; !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
