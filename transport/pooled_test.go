package transport

import (
	"bytes"
	"strings"
	"testing"
)

// narrowLink takes a few bytes from each write, and keeps them.
type narrowLink struct {
	scriptedLink
	sent []byte
}

func (l *narrowLink) write(p []byte) (int, error) {
	n := min(len(p), 100)
	l.sent = append(l.sent, p[:n]...)
	return n, nil
}

func TestStreamsThatShareMemoryEachSendTheirOwnText(t *testing.T) {
	type sender struct {
		*stream
		link *narrowLink
		want []byte
	}
	senders := make([]sender, 3)
	for i := range senders {
		senders[i] = sender{stream: scriptedTCP(0), link: &narrowLink{}}
		senders[i].stream.link = senders[i].link
	}
	// Some streams stay behind while others use the pool, and some outgrow its memory.
	sizes := []int{10, 10, 10, 150, 10, 10, 400, 10, 10, 10, pooledSize + 1}
	for round := range 3 * maxPooledUses {
		for i := range senders {
			s, n := &senders[i], round*len(senders)+i
			text := strings.Repeat(string(rune('a'+n%26)), sizes[n%len(sizes)])
			if err := s.Send(Message{Text: true, Data: []byte(text)}); err != nil {
				t.Fatal(err)
			}
			s.want = append(s.want, text...)
		}
		for i, s := range senders {
			for first := true; first || s.Backlog() > 0 && (round%4 == 3 || i == 0); first = false {
				if err := s.Flush(); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
	for i, s := range senders {
		var got []byte
		for rest := s.link.sent; len(rest) > 0; {
			end := 8 + int(rest[0]) + int(rest[1])<<8
			got, rest = append(got, rest[8:end]...), rest[end:]
		}
		if !bytes.Equal(got, s.want) {
			t.Errorf("stream %d sent other text than it was given", i)
		}
	}
}

func TestAStreamKeepsNoBufferAfterABurstOfText(t *testing.T) {
	s := scriptedTCP(0)
	s.link = &scriptedLink{}
	if err := s.Send(Message{Text: true, Data: make([]byte, pooledSize/2)}); err != nil {
		t.Fatal(err)
	}
	if err := s.Flush(); err != nil {
		t.Fatal(err)
	}
	if s.pooled != nil || s.out.Cap() > 0 {
		t.Errorf("it still holds %d bytes, pooled %t", s.out.Cap(), s.pooled != nil)
	}
}
