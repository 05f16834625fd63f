package lobby_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
)

var simulations = flag.Int("simulations", 6, "how many seeds TestSimulation runs")

const simulatedSeats = 3

// referee checks the games' callbacks against each other.
type referee struct {
	t       *testing.T
	mu      sync.Mutex
	playing map[*room.Player]*refereedGame
	counts  map[string]int
}

type refereedGame struct {
	*referee
	room *room.Room
}

func (g *refereedGame) observe(call string, p *room.Player, want, next *refereedGame) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.counts[call]++
	if g.playing[p] != want {
		g.t.Errorf("%s for %s, whose game is %v", call, p.Name(), g.playing[p])
	}
	if delete(g.playing, p); next != nil {
		g.playing[p] = next
	}
	seated := 0
	for other, game := range g.playing {
		if game == g && !other.Spectator() {
			seated++
		}
		if other != p && other.Name() == p.Name() && next != nil {
			g.t.Errorf("%s is in two games", p.Name())
		}
	}
	if seated > simulatedSeats {
		g.t.Errorf("%d players in a game", seated)
	}
}

func (g *refereedGame) Join(p *room.Player)                   { g.observe("join", p, nil, g) }
func (g *refereedGame) Leave(p *room.Player, why room.Reason) { g.observe(string(why), p, g, nil) }
func (g *refereedGame) Drop(p *room.Player, _ room.Reason)    { g.observe("drop", p, g, g) }
func (g *refereedGame) Resume(p *room.Player)                 { g.observe("resume", p, g, g) }
func (g *refereedGame) Tick()                                 {}

func (g *refereedGame) Receive(p *room.Player, _ transport.Message) error {
	g.observe("receive", p, g, g)
	g.room.End(nil)
	return nil
}

// crowd acts at random. Each connection has its own name, which a seat keeps
// across resumes, so a name in two games at once is one client in two rooms.
type crowd struct {
	site   *site
	random *rand.Rand
	peers  []*peer
	names  map[*peer]string
}

func (c *crowd) connect(i int) *peer {
	protocol := lobby.Protocol
	if c.random.IntN(5) == 0 {
		protocol = ""
	}
	server, client := transport.Pipe(&transport.PipeOptions{Protocol: protocol})
	c.site.lobby.Serve(server, room.Identity{})
	p := &peer{t: c.site.t, conn: client}
	c.peers[i], c.names[p] = p, fmt.Sprint("c", len(c.names))
	return p
}

func (c *crowd) act() {
	i := c.random.IntN(len(c.peers))
	p, other := c.peers[i], c.peers[c.random.IntN(len(c.peers))]
	enter := lobbymsg.Enter{PlayerName: c.names[p], RoomID: other.state.RoomID}
	switch c.random.IntN(14) {
	case 0:
		p.request("create_room", enter)
	case 1, 2:
		p.request("quick_match", enter)
	case 3, 4:
		enter.Spectator = c.random.IntN(4) == 0
		p.request("join_room", enter)
	case 5:
		p.request("leave_room", nil)
	case 6, 7:
		p.request("ready", nil)
		other.request("start_game", nil)
	case 8:
		for _, victim := range c.peers {
			if victim != p && victim.state.RoomID == p.state.RoomID {
				p.request("kick", lobbymsg.Kick{PlayerID: victim.state.PlayerID})
				break
			}
		}
	case 9:
		p.conn.Close(transport.Lost)
		c.connect(i)
	case 10:
		p.conn.Close(transport.Lost)
		fallthrough
	case 11: // the old connection may still be open
		c.connect(i).request("resume", lobbymsg.Seat{Token: p.token})
	case 12:
		p.send(`{"type":"win"}`)
	default:
		time.Sleep(time.Duration(c.random.IntN(1500)) * time.Millisecond)
	}
}

func (c *crowd) check() {
	synctest.Wait()
	for _, info := range c.site.rooms.Rooms() {
		if info.Players > simulatedSeats || info.Players < 1 || info.Spectators > 1 {
			c.site.t.Fatalf("the room is %+v", info)
		}
	}
	for _, p := range c.peers {
		p.take()
	}
}

func simulate(t *testing.T, seed uint64, counts map[string]int) {
	judge := &referee{t: t, playing: map[*room.Player]*refereedGame{}, counts: counts}
	s := newSite(t, room.Kind{
		MaxPlayers: simulatedSeats, MaxSpectators: 1, ResumeWindow: 3 * time.Second,
		AutoStart: seed%3 != 0, LateJoin: seed%2 == 0,
		NewGame: func(r *room.Room) (room.Game, error) { return &refereedGame{judge, r}, nil },
	}, nil)
	c := &crowd{site: s, random: rand.New(rand.NewPCG(seed, 0)), peers: make([]*peer, 12), names: map[*peer]string{}}
	for i := range c.peers {
		c.connect(i)
	}
	for range 400 {
		for range 1 + c.random.IntN(5) { // these race each other
			c.act()
		}
		c.check()
	}

	stopped := make(chan error)
	stop := s.rooms.Shutdown
	if seed%4 == 0 {
		stop = s.rooms.Drain
	}
	go func() { stopped <- stop(t.Context()) }()
	for range 50 {
		c.act()
	}
	if err := s.rooms.Shutdown(t.Context()); err != nil || <-stopped != nil {
		t.Fatal("shutdown failed:", err)
	}
	if stats := s.rooms.Stats(); len(judge.playing) != 0 || stats.Rooms != 0 || stats.Connections != 0 {
		t.Errorf("%d joins have no leave, and the stats are %+v", len(judge.playing), stats)
	}
}

func TestSimulation(t *testing.T) {
	counts := map[string]int{}
	for seed := range uint64(*simulations) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { simulate(t, seed, counts) })
		})
	}
	for _, call := range []string{"join", "left", "drop", "resume", "kicked", "resume_expired", "game_over", "shutdown"} {
		if counts[call] == 0 {
			t.Errorf("the simulation never reached %q: %v", call, counts)
		}
	}
}
