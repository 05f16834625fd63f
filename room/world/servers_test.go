package world_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/transport"
)

// link is one server's way to the store.
type link struct {
	store.Store

	mu sync.Mutex
	// fault may delay a call, or fail it before or after it has happened.
	fault func(call, collection string) (delay time.Duration, before, after bool)
	dead  bool
}

var errStore = errors.New("the store is down")

func (l *link) setFault(fault func(call, collection string) (delay time.Duration, before, after bool)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fault = fault
}

func down(string, string) (delay time.Duration, before, after bool) { return 0, true, false }

func slow(each time.Duration) func(string, string) (delay time.Duration, before, after bool) {
	return func(string, string) (delay time.Duration, before, after bool) { return each, false, false }
}

func refusesSaves(call, collection string) (delay time.Duration, before, after bool) {
	return 0, call == "put" && collection == "saves", false
}

func (l *link) call(name, collection string, do func() error) error {
	var delay time.Duration
	var before, after bool
	l.mu.Lock()
	if l.fault != nil {
		delay, before, after = l.fault(name, collection)
	}
	l.mu.Unlock()
	time.Sleep(delay)
	l.mu.Lock()
	defer l.mu.Unlock()
	if before || l.dead {
		return errStore
	}
	err := do()
	if after {
		return errStore
	}
	return err
}

func (l *link) Get(ctx context.Context, collection, name string) (value []byte, version uint64, err error) {
	err = l.call("get", collection, func() error {
		value, version, err = l.Store.Get(ctx, collection, name)
		return err
	})
	return value, version, err
}

func (l *link) Put(ctx context.Context, collection, name string, value []byte, expected uint64) (version uint64, ok bool, err error) {
	err = l.call("put", collection, func() error {
		version, ok, err = l.Store.Put(ctx, collection, name, value, expected)
		return err
	})
	return version, ok && err == nil, err
}

func (l *link) Delete(ctx context.Context, collection, name string, expected uint64) (ok bool, err error) {
	err = l.call("delete", collection, func() error {
		ok, err = l.Store.Delete(ctx, collection, name, expected)
		return err
	})
	return ok && err == nil, err
}

type server struct {
	*room.Manager
	site  *site
	url   string
	link  *link
	lobby *lobby.Lobby
	gone  atomic.Bool // the others take it for dead
	cut   atomic.Bool // its connections are broken
}

func (v *server) terminate() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	err := v.Shutdown(ctx)
	v.gone.Store(true)
	if err != nil {
		v.site.t.Errorf("%s did not shut down: %v", v.url, err)
	}
}

// kill lets nothing more out of the server.
func (v *server) kill() {
	v.link.mu.Lock()
	v.link.dead = true
	v.link.mu.Unlock()
	v.gone.Store(true)
	v.cut.Store(true)
	go v.terminate()
}

// wire is a client's end of a connection, which breaks with its server.
type wire struct {
	transport.Conn
	server *server
}

func (w wire) Poll(receive func(transport.Message) bool) error {
	if w.server.cut.Load() {
		return transport.Lost
	}
	return w.Conn.Poll(receive)
}

func (s *site) running() []*server {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.servers), func(v *server) bool { return v.gone.Load() })
}

func (s *site) serverOf(roomID string) *server {
	for _, v := range s.running() {
		if v.Room(roomID) != nil {
			return v
		}
	}
	return nil
}

// dial takes "home" to be the oldest server that is not stopping.
func (s *site) dial(url, identity, protocol string) (transport.Conn, error) {
	for _, v := range s.running() {
		if url == "home" && !v.Draining() || url == v.url {
			far, near := transport.Pipe(&transport.PipeOptions{Protocol: protocol})
			v.lobby.Serve(far, room.Identity{ID: identity})
			return wire{near, v}, nil
		}
	}
	return nil, transport.Lost
}

// directory is a cluster in memory. It puts a new room on a server that has the fewest.
type directory struct{ *server }

func (d directory) Reserve(ctx context.Context, req room.Request) (url, token string, err error) {
	var to *server
	if req.Room != "" {
		to, err = d.find(ctx, req.Room)
	} else {
		d.site.turn <- struct{}{}
		defer func() { <-d.site.turn }()
		to, err = d.place(req)
	}
	if err != nil {
		return "", "", err
	}
	token, err = to.Reserve(req)
	return d.urlOf(to), token, err
}

func (d directory) place(req room.Request) (*server, error) {
	servers := d.site.running()
	if len(servers) == 0 {
		return nil, room.Unavailable
	}
	for _, v := range servers {
		offer, _ := v.Offer(req)
		if req.QuickMatch && offer.Room != "" {
			return v, nil
		}
	}
	return slices.MinFunc(servers, func(a, b *server) int { return len(a.Rooms()) - len(b.Rooms()) }), nil
}

func (d directory) find(ctx context.Context, roomID string) (*server, error) {
	if v := d.site.serverOf(roomID); v != nil {
		return v, nil
	}
	record, err := d.Record(ctx, roomID)
	if err != nil {
		return nil, err
	}
	if record.Asleep {
		return nil, room.NotFound
	}
	_, err = d.Adopt(ctx, roomID, func(record room.Record) bool {
		owns := func(v *server) bool { return v != d.server && v.url == record.Owner }
		return !slices.ContainsFunc(d.site.running(), owns)
	})
	if err != nil && !errors.Is(err, room.NotFound) {
		err = room.Unavailable
	}
	return d.server, err
}

func (d directory) urlOf(v *server) string {
	if v == nil || v == d.server {
		return ""
	}
	return v.url
}

func (d directory) Locate(ctx context.Context, roomID string) (url string, err error) {
	v, err := d.find(ctx, roomID)
	return d.urlOf(v), err
}

func (d directory) Admit(_ context.Context, token string) (room.Request, error) {
	return d.Reserved(token)
}

func (directory) RemoteRooms() []room.Info { return nil }

// flaky delays every call, and fails one in five, half of those after it has happened.
func flaky(seed uint64) func(string, string) (delay time.Duration, before, after bool) {
	random := rand.New(rand.NewPCG(seed, 1))
	return func(string, string) (delay time.Duration, before, after bool) {
		n := random.IntN(10)
		return time.Duration(random.IntN(60)) * time.Millisecond, n == 0, n == 1
	}
}
