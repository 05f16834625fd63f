package netcode

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"
)

const (
	tickTime  = time.Second / 30
	walkSpeed = 5
)

type walkInput struct {
	DX, DY float64 `net:"min=-1,max=1,bits=8"`
	Fire   bool
}

type walker struct {
	X      float64 `net:"step=1/256,lerp"`
	Y      float64 `net:"step=1/256,lerp,teleport=1000"`
	Facing float64 `net:"angle,lerp,cosmetic"`
	Shots  int
	Ammo   uint8 `net:"owner"`
}

type (
	scoreboard struct{ Points, Round int }
	bang       struct{ N int }
	order      struct{ Item string }
	receipt    struct{ Shots int }
)

var (
	walkInputs = NewInput[walkInput]()
	walkers    = NewKind[walker]("walker")
	crates     = NewKind[sundry]("crate")
	scores     = NewState[scoreboard]()
	bangs      = NewEvent[bang]("bang")
	buy        = NewCommand[order, receipt]("buy")
)

// leap is the input with which the step itself jumps.
var leap = walkInput{DY: -1, Fire: true}

// walk's world is the x of a wall.
func walk(c *Context[float64], w *walker, in walkInput) {
	w.X = min(w.X+float64(in.DX*walkSpeed*c.DT), c.World)
	w.Y += float64(in.DY * walkSpeed * c.DT)
	if in.Fire {
		w.Shots++
	}
	if in == leap {
		w.Y -= 2000
	}
}

// line carries messages one way, in order, after a delay.
type line struct {
	latency, jitter time.Duration
	stalledUntil    time.Duration
	bytesPerSecond  int // 0 for no limit
	busyUntil       time.Duration
	loss            float64
	resend          time.Duration // what a loss adds
	random          *rand.Rand
	queue           []packet
}

type packet struct {
	due  time.Duration
	data []byte
}

func (l *line) send(now time.Duration, data []byte) {
	if l.bytesPerSecond > 0 {
		l.busyUntil = max(l.busyUntil, now) + time.Duration(len(data))*time.Second/time.Duration(l.bytesPerSecond)
		now = l.busyUntil
	}
	due := now + l.latency + time.Duration(l.random.Int64N(int64(l.jitter)+1))
	for l.loss > 0 && l.random.Float64() < l.loss {
		due += l.resend
	}
	l.queue = append(l.queue, packet{due, slices.Clone(data)})
}

// backlog is what waits beyond a socket's buffer of 16 KiB.
func (l *line) backlog(now time.Duration) int {
	return max(int((l.busyUntil-now).Seconds()*float64(l.bytesPerSecond))-16<<10, 0)
}

func (l *line) deliver(now time.Duration, receive func([]byte)) {
	for len(l.queue) > 0 && max(l.queue[0].due, l.stalledUntil) <= now {
		data := l.queue[0].data
		l.queue = l.queue[1:]
		receive(data)
	}
}

// stage is a server and its clients on a clock of its own.
type stage struct {
	t        testing.TB
	server   *Server
	now      time.Duration
	nextTick time.Duration
	actors   []*actor
	walkers  map[ID]*walker
	wall     float64
	onTick   func()                  // before entities are put
	onInput  func(*actor, walkInput) // after each step
}

type actor struct {
	*Client
	stage      *stage
	peer       *Peer
	state      *walker
	up, down   line
	frame      time.Duration // between Updates
	nextFrame  time.Duration
	clockRate  float64
	hidden     bool // no Updates
	backedUp   bool // the server skips it
	sees       func(*Replica, bool) bool
	onFrame    func()
	onReceive  func(message []byte)
	onSend     func(message []byte)
	steps      []int // inputs run in each tick
	dropped    int
	wall       float64
	freshSteps int
}

func newStage(t testing.TB, options *ServerOptions) *stage {
	server, err := NewServer(options, walkInputs, walkers, crates, scores, bangs, buy)
	must(t, err)
	return &stage{t: t, server: server, walkers: map[ID]*walker{}, wall: 1e9}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *stage) spawn(w walker) ID {
	id := s.server.NewID()
	s.walkers[id] = &w
	return id
}

// watch adds a client with no entity, on a link with the given delays each way.
func (s *stage) watch(name string, latency, jitter time.Duration) *actor {
	random := rand.New(rand.NewPCG(1, uint64(len(s.actors))))
	a := &actor{stage: s, peer: s.server.Join(name), frame: 7 * time.Millisecond, nextFrame: s.now, clockRate: 1, wall: s.wall}
	a.up = line{latency: latency, jitter: jitter, random: random}
	a.down = a.up
	a.Client = NewClient(&ClientOptions{Send: func(message []byte) {
		a.up.send(s.now, message)
		if a.onSend != nil {
			a.onSend(message)
		}
	}})
	a.peer.Connect()
	s.actors = append(s.actors, a)
	return a
}

// play adds a client that predicts a walker of its own.
func (s *stage) play(name string, latency, jitter time.Duration) *actor {
	a := s.watch(name, latency, jitter)
	a.peer.Control(s.spawn(walker{Ammo: 9}))
	a.state = s.walkers[a.peer.Controlled()]
	must(s.t, Predict(a.Client, func() float64 { return a.wall }, func(c *Context[float64], w *walker, in walkInput) {
		a.freshSteps += int(bit(!c.Replay))
		walk(c, w, in)
	}))
	a.press(walkInput{})
	return a
}

func (a *actor) press(in walkInput) { must(a.stage.t, SetInput(a.Client, in)) }

func (a *actor) clock() time.Duration { return time.Duration(float64(a.stage.now) * a.clockRate) }

func (a *actor) drawn(id ID) (w walker, found bool) {
	for e := range a.Entities() {
		if e.ID() == id {
			must(a.stage.t, Decode(e.Drawn(), &w))
			return w, true
		}
	}
	return w, false
}

func (a *actor) drawnSelf() walker {
	w, _ := a.drawn(a.peer.Controlled())
	return w
}

// run advances from one tick or frame to the next.
func (s *stage) run(d time.Duration) {
	for end := s.now + d; ; {
		next := s.nextTick
		for _, a := range s.actors {
			next = min(next, a.nextFrame)
		}
		if next >= end {
			s.now = end
			return
		}
		s.now = next
		if s.now == s.nextTick {
			s.nextTick += tickTime
			s.tick()
		}
		for _, a := range s.actors {
			if a.nextFrame == s.now {
				a.nextFrame += a.frame
				a.runFrame()
			}
		}
	}
}

func (a *actor) receive() {
	a.down.deliver(a.stage.now, func(message []byte) {
		must(a.stage.t, a.Receive(a.clock(), message))
		if a.onReceive != nil {
			a.onReceive(message)
		}
	})
}

func (a *actor) runFrame() {
	a.receive()
	if !a.hidden {
		a.Update(a.clock())
		if a.onFrame != nil && a.Playing() {
			a.onFrame()
		}
	}
}

// lockstep runs one tick and hands its messages over, with no frames and no time passing.
func (s *stage) lockstep() {
	s.tick()
	for _, a := range s.actors {
		a.receive()
	}
}

func (s *stage) tick() {
	owners := map[ID]string{}
	for _, a := range s.actors {
		owners[a.peer.Controlled()] = a.peer.PlayerID()
		a.up.deliver(s.now, func(message []byte) { must(s.t, a.peer.Receive(message)) })
		a.steps = append(a.steps, 0)
		a.dropped += a.peer.Step(func(value Value, starved bool) {
			var in walkInput
			if !starved {
				must(s.t, Decode(value, &in))
			}
			walk(&Context[float64]{World: s.wall, DT: 1.0 / 30}, a.state, in)
			walkers.Snap(a.state)
			a.steps[len(a.steps)-1]++
			if s.onInput != nil {
				s.onInput(a, in)
			}
		})
	}
	if s.onTick != nil {
		s.onTick()
	}
	for _, id := range slices.Sorted(maps.Keys(s.walkers)) {
		walkers.Put(s.server, id, owners[id], s.walkers[id])
	}
	s.server.Commit()
	for _, a := range s.actors {
		if !a.backedUp && a.peer.Due() && a.peer.Throttle(a.down.backlog(s.now)) {
			a.peer.Update(s.server.Replicas(), a.sees, func(message []byte) { a.down.send(s.now, message) })
		}
	}
}

// checkEqualsServer compares all that the client knows with all that it should see.
func (a *actor) checkEqualsServer() {
	t, server := a.stage.t, a.stage.server
	t.Helper()
	count := 0
	for _, want := range server.Replicas() {
		if a.sees != nil && !a.sees(want, true) {
			continue
		}
		count++
		got := a.Entity(want.ID())
		if got == nil || got.Kind() != want.Kind() || got.Owner() != want.Owner() {
			t.Fatalf("tick %d: %s lacks %s %d of %q", a.Tick(), a.PlayerID(), want.Kind(), want.ID(), want.Owner())
		}
		record := slices.Clone(want.current)
		for _, f := range want.layout.fields {
			if f.owner && want.Owner() != a.PlayerID() {
				clear(f.of(record))
			}
		}
		if !slices.Equal(got.Latest().record, record) {
			t.Fatalf("tick %d: %s has %v, and the server %v", a.Tick(), a.PlayerID(), got.Latest().Map(), want.Value().Map())
		}
	}
	if len(a.known) != count || !reflect.DeepEqual(a.State().Map(), server.State().Map()) {
		t.Fatalf("tick %d: %s knows %d entities and %v, want %d and %v",
			a.Tick(), a.PlayerID(), len(a.known), a.State().Map(), count, server.State().Map())
	}
}
