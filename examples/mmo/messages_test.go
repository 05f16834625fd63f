package main

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"
	"testing"

	"github.com/gridtick/gridtick/transport"
)

func fromHex(t testing.TB, text string) []byte {
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	must(t, err)
	return data
}

func (c *client) expectBytes(want string) {
	c.t.Helper()
	data := fromHex(c.t, want)
	if got := c.readBytes(len(data)); !slices.Equal(got, data) {
		c.t.Fatalf("got %x, want %s", got, want)
	}
}

// The length-id bytes from the server were captured from Zinx's own MMO server.
func TestBytesOnTheWire(t *testing.T) {
	for name, header := range map[string]struct{ login, talk, chat, move, appeared string }{
		"length-id": {"02000000 01000000", "04000000 02000000", "08000000 c8000000", "0a000000 03000000", "10000000 c8000000"},
		"id-length": {"00000001 00000002", "00000002 00000004", "000000c8 00000008", "00000003 0000000a", "000000c8 00000010"},
	} {
		t.Run(name, func(t *testing.T) {
			s := startWith(t, framings[name], fastTick)
			first := s.dial()
			first.expectBytes(header.login + "0801")
			first.pid = 1
			first.moveTo(400, 390)
			second := s.loginAt(180, 140)

			first.write(fromHex(t, header.talk+"0a026869"))
			second.expectBytes(header.chat + "080110011a026869")
			first.write(fromHex(t, header.move+"0d00003243 1d00000843"))
			second.expectBytes(header.appeared + "08011002220a0d000032431d00000843")
		})
	}
}

func TestFramesSplitOrJoinedByTCPAreRead(t *testing.T) {
	inBothFramings(t, func(t *testing.T, s *testServer) {
		c := s.loginAt(165, 150)
		move := c.frame(3, fromHex(t, "0d00003243 1d00000843"))
		for _, part := range [][]byte{move[:3], move[3:11], slices.Concat(move[11:], move, move[:8]), move[8:]} {
			c.write(part)
			s.collect() // lets a tick pass
		}
		for len(c.inbox) < 3 {
			c.read()
		}
		c.moveTo(166, 150)
		const moved = "200/Tp4 pid 1 {178 0 136 0}"
		c.expect(moved, moved, moved, "200/Tp4 pid 1 {166 0 150 0}")
	})
}

// crowdSize players at the spawn take over 8 KB to list.
const crowdSize = 520

func startCrowded(t *testing.T) *testServer {
	s := start(t)
	for joined := range crowdSize {
		if joined%40 == 0 {
			s.awaitPlayers(joined) // a seat is held for only so long, which a slow machine needs for the whole crowd
		}
		conn, _ := transport.Pipe(nil)
		s.join(conn)
	}
	s.awaitPlayers(crowdSize)
	return s
}

// A pause of 200 ms for each player gained or lost would outlast the client's patience many times over.
func TestCrowdIsLostAndRevealedAtOnceInFullLists(t *testing.T) {
	s := startCrowded(t)
	c := s.loginAt(400, 390)
	if len(c.view) != 1 {
		t.Fatalf("sees %d players after leaving the crowd", len(c.view))
	}
	c.moveTo(165, 150)
	lists := c.inbox[:len(c.inbox)-1]
	if len(c.view) != crowdSize+1 || len(lists) != 3 {
		t.Fatalf("sees %d players after %d messages", len(c.view), len(lists))
	}
	const entrySize = 17
	for i, m := range lists {
		if m.ID != 202 || i < len(lists)-1 && len(m.Data)+entrySize <= 4096 {
			t.Errorf("message %d has id %d and %d bytes, want a full 202", i, m.ID, len(m.Data))
		}
	}
}

func TestEachTickWritesWholeFramesWellUnder8KB(t *testing.T) {
	s := startCrowded(t)
	// From the newcomer's arrival the room waits for the test at each tick, so one read is one tick's burst.
	ticks := make(chan struct{})
	defer close(ticks)
	s.inRoom(func() {
		s.world.Every(1, func() {
			if len(s.world.Members()) > crowdSize {
				<-ticks
			}
		})
	})
	c := s.dial()
	for total := 0; total <= 8<<10; {
		ticks <- struct{}{}
		burst := make([]byte, 64<<10)
		n, err := c.Read(burst)
		must(t, err)
		end := 0
		for end < n {
			end += 8 + int(binary.LittleEndian.Uint32(burst[end:]))
		}
		if end != n || n > 4200 {
			t.Fatalf("a burst of %d bytes, whose last frame ends at %d", n, end)
		}
		total += n
	}
}
