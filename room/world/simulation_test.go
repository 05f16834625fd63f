package world_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
)

var seeds = flag.Int("seeds", 6, "how many seeds the simulation runs")

var identities = []string{"ann", "bob", "cat", "dan", "eve", "fay"}

// simulation does random things to three servers. The seed fixes those, but not the order of goroutines.
type simulation struct {
	*site
	random *rand.Rand
	nodes  []*server // also those that are taken for dead, and run on

	mu       sync.Mutex
	trades   [][2]string // the parties, by mark
	durable  []int
	vanished []string // items that have lain on the ground of a match, which ends
}

func TestNoItemIsDuplicatedAndNoDurableWriteIsLost(t *testing.T) {
	for seed := range *seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			run(t, func(t *testing.T, s *site) {
				s.clustered = true
				s.unsaveable = seed%3 == 2
				s.zone.TickRate = 5
				s.zone.MaxPlayers = 4
				s.zone.CloseAfter = 2 * time.Second
				s.options.NewSave = func(who room.Identity) save {
					return save{Items: []string{who.ID + "1", who.ID + "2", who.ID + "3"}}
				}
				sim := &simulation{site: s, random: rand.New(rand.NewPCG(uint64(seed), 0))}
				sim.nodes = []*server{s.start(), s.start(), s.start()}
				for range 3000 {
					sim.act()
					s.pass(time.Duration(sim.random.IntN(40)) * time.Millisecond)
				}
				sim.heal()
				sim.check()
			})
		})
	}
}

func (s *simulation) act() {
	switch n := s.random.IntN(1000); {
	case n < 12:
		s.failNode(s.random.IntN(len(s.nodes)))
	case n < 40:
		s.failStore(pick(s.random, s.nodes).link)
	case n < 120:
		s.actAsClient()
	default:
		s.actInRoom(pick(s.random, s.nodes))
	}
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (s *simulation) failNode(i int) {
	v := s.nodes[i]
	switch n := s.random.IntN(3); {
	case n == 0 && slices.ContainsFunc(s.nodes, func(other *server) bool { return other != v && !other.gone.Load() }):
		v.gone.Store(true) // it runs on, with its clients and its store, while others take its rooms
		return
	case n == 1:
		go v.terminate()
	default:
		v.kill()
	}
	s.nodes[i] = s.start()
	synctest.Wait()
}

func (s *simulation) failStore(l *link) {
	switch s.random.IntN(6) {
	case 0:
		l.setFault(down)
	case 1, 2, 3:
		l.setFault(flaky(s.random.Uint64()))
	default:
		l.setFault(nil)
	}
}

func (s *simulation) actAsClient() {
	s.players = slices.DeleteFunc(s.players, func(p *player) bool { return p.Err() != nil })
	if s.random.IntN(3) > 0 || len(s.players) == 0 {
		s.connect(pick(s.random, identities)).QuickMatch(client.Request{}) // often a second login
		return
	}
	p := pick(s.random, s.players)
	switch s.random.IntN(3) {
	case 0:
		p.Leave()
	case 1:
		p.link.Cut()
	default:
		p.Close()
	}
	for len(s.players) > 3*len(identities) {
		s.players[0].Close()
		s.players = s.players[1:]
	}
}

func (s *simulation) actInRoom(v *server) {
	rooms := v.Rooms()
	if len(rooms) == 0 {
		return
	}
	r := v.Room(pick(s.random, rooms).ID)
	random := rand.New(rand.NewPCG(s.random.Uint64(), 0))
	if r != nil {
		_ = r.Post(func() { s.play(r, random) }) // it may have closed
	}
	synctest.Wait()
}

func (s *simulation) play(r *room.Room, random *rand.Rand) {
	if r.Game() == nil || len(r.Members()) == 0 {
		return
	}
	a, b := pick(random, r.Members()), pick(random, r.Members())
	mine, theirs := s.world.Save(a), s.world.Save(b)
	inMatch := r.Info().Kind == "duel"
	hasGround := inMatch || !s.unsaveable // a zone with no checkpoint protects only trades
	ignore := func(error) {}
	switch n := random.IntN(400); {
	case n == 0:
		theirs.Items = append(theirs.Items, mine.Items...)
		panic("in the middle of a trade")
	case n < 30:
		s.world.Move(pick(random, []string{"town", "cave", ""}), nil, ignore, a)
	case n < 36:
		r.Transfer(room.Request{Kind: "duel"}, nil, ignore, a, b)
	case n < 100 && hasGround:
		passOne(&mine.Items, groundOf(r))
		if inMatch {
			s.mayVanish(*groundOf(r))
		}
	case n < 200 && hasGround:
		passOne(groundOf(r), &mine.Items)
	case a != b:
		s.trade(a, b)
	}
}

func (s *simulation) mayVanish(items []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.vanished = append(s.vanished, items...)
}

func passOne(from, to *[]string) {
	if len(*from) > 0 {
		*to = append(*to, (*from)[0])
		*from = (*from)[1:]
	}
}

// trade leaves a mark in both saves.
func (s *simulation) trade(a, b *room.Player) {
	s.mu.Lock()
	defer s.mu.Unlock()
	mark := len(s.trades)
	s.trades = append(s.trades, [2]string{a.Identity().ID, b.Identity().ID})
	mine, theirs := s.world.Save(a), s.world.Save(b)
	passOne(&mine.Items, &theirs.Items)
	mine.Marks = append(mine.Marks, mark)
	theirs.Marks = append(theirs.Marks, mark)
	s.world.Together(func(err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if err == nil {
			s.durable = append(s.durable, mark)
		}
	}, a, b)
}

// heal leaves one server, with every room that the store has.
func (s *simulation) heal() {
	for _, v := range s.nodes {
		v.kill()
	}
	for _, p := range s.players {
		p.Close()
	}
	s.pass(15 * time.Second)
	v := s.start()
	ids, err := v.Stored(s.t.Context())
	s.must(err)
	for _, id := range ids {
		_, _ = v.Directory().Locate(s.t.Context(), id) // it adopts what is to be adopted
	}
	s.players = nil
}

func (s *simulation) check() {
	saves := map[string]save{}
	var items []string
	for _, who := range identities {
		saves[who] = s.login(who).save()
		items = append(items, saves[who].Items...)
	}
	s.pass(3 * time.Second)
	items = append(items, s.onTheGround()...)
	slices.Sort(items)
	if len(slices.Compact(slices.Clone(items))) != len(items) {
		s.t.Errorf("an item is duplicated: %v", items)
	}
	// A zone that keeps panicking starts afresh, with a bare ground.
	groundLost, err := s.disk.List(s.t.Context(), "rooms-set-aside")
	s.must(err)
	s.mu.Lock()
	defer s.mu.Unlock()
	accounted := slices.Compact(slices.Sorted(slices.Values(append(items, s.vanished...))))
	if len(accounted) < 3*len(identities) && len(groundLost) == 0 {
		s.t.Errorf("an item is lost: %v", accounted)
	}

	for mark, parties := range s.trades {
		first := slices.Contains(saves[parties[0]].Marks, mark)
		second := slices.Contains(saves[parties[1]].Marks, mark)
		if first != second {
			s.t.Errorf("trade %d of %v is half written", mark, parties)
		}
		if !first && slices.Contains(s.durable, mark) {
			s.t.Errorf("trade %d of %v was reported durable, and is lost", mark, parties)
		}
	}
	if len(s.durable) < 20 {
		s.t.Errorf("only %d of %d trades became durable, which shows too little", len(s.durable), len(s.trades))
	}
}

// onTheGround reads the game's own bytes, which are the last line of a checkpoint.
func (s *simulation) onTheGround() (items []string) {
	names, err := s.disk.List(s.t.Context(), "rooms")
	s.must(err)
	for _, name := range names {
		value, _, err := s.disk.Get(s.t.Context(), "rooms", name)
		s.must(err)
		var ground []string
		game := value[bytes.LastIndexByte(value, '\n')+1:]
		if len(game) > 0 && json.Unmarshal(game, &ground) != nil {
			s.must(fmt.Errorf("the checkpoint of %s ends in %q", name, game))
		}
		items = append(items, ground...)
	}
	return items
}
