package room_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/transport"
)

// This file is the harness of the tests of checkpoints.

// tally is a game that counts its messages, and can be saved.
type tally struct {
	script
	count int
	load  func() error
	save  func() error
}

func (g *tally) Receive(p *room.Player, m transport.Message) error {
	g.count++
	return g.script.Receive(p, m)
}

func (g *tally) Save() ([]byte, error) {
	if g.save != nil {
		return nil, g.save()
	}
	return []byte(strconv.Itoa(g.count)), nil
}

func (g *tally) Load(saved []byte) (err error) {
	if g.load != nil {
		return g.load()
	}
	g.count, err = strconv.Atoi(string(saved))
	return err
}

func tallied(write func(*room.Room, *tally)) room.Kind {
	return room.Kind{Name: "tally", AutoStart: true, LateJoin: true, NewGame: func(r *room.Room) (room.Game, error) {
		g := &tally{}
		if write != nil {
			write(r, g)
		}
		return g, nil
	}}
}

// link is one process's way to a shared store.
type link struct {
	room.Store
	down     atomic.Bool
	dropAcks atomic.Bool // changes happen, and are reported as failed
	delay    atomic.Int64
	puts     atomic.Int64
}

var errDown = errors.New("no space left on device")

func (l *link) reach(ctx context.Context) error {
	select {
	case <-time.After(time.Duration(l.delay.Load())):
	case <-ctx.Done():
		return ctx.Err()
	}
	if l.down.Load() {
		return errDown
	}
	return nil
}

func (l *link) Get(ctx context.Context, collection, name string) ([]byte, uint64, error) {
	if err := l.reach(ctx); err != nil {
		return nil, 0, err
	}
	return l.Store.Get(ctx, collection, name)
}

func (l *link) List(ctx context.Context, collection string) ([]string, error) {
	if err := l.reach(ctx); err != nil {
		return nil, err
	}
	return l.Store.List(ctx, collection)
}

func (l *link) Put(ctx context.Context, collection, name string, value []byte, expected uint64) (uint64, bool, error) {
	if err := l.reach(ctx); err != nil {
		return 0, false, err
	}
	l.puts.Add(1)
	version, ok, err := l.Store.Put(ctx, collection, name, value, expected)
	if ok && l.dropAcks.Load() {
		return 0, false, errDown
	}
	return version, ok, err
}

func (l *link) Delete(ctx context.Context, collection, name string, expected uint64) (bool, error) {
	if err := l.reach(ctx); err != nil {
		return false, err
	}
	return l.Store.Delete(ctx, collection, name, expected)
}

// process is a manager on a shared store.
type process struct {
	*room.Manager
	t    *testing.T
	link *link
	log  *journal
}

func kept(t *testing.T, test func(t *testing.T, disk room.Store)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(t, &store.Memory{}) })
}

// boot does not restore.
func boot(t *testing.T, disk room.Store, kinds ...room.Kind) *process {
	p := &process{t: t, link: &link{Store: disk}}
	p.Manager, p.log = newManager(t, room.Options{Store: p.link}, kinds...)
	return p
}

func reboot(t *testing.T, disk room.Store, kinds ...room.Kind) *process {
	t.Helper()
	p := boot(t, disk, kinds...)
	if err := p.Restore(t.Context()); err != nil {
		t.Fatal(err)
	}
	synctest.Wait()
	return p
}

func (p *process) terminate() {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	_ = p.Drain(ctx) // as lobby.Server does
	if err := p.Shutdown(context.Background()); err != nil {
		p.t.Fatal(err)
	}
}

func (p *process) kill() {
	p.link.down.Store(true)
	_ = p.Shutdown(context.Background())
}

func (p *process) in(id string, f func(r *room.Room)) {
	p.t.Helper()
	r := p.Room(id)
	if r == nil {
		p.t.Fatalf("there is no room %s; the log has %q", id, p.log.all())
	}
	done := make(chan struct{})
	if err := r.Post(func() { f(r); close(done) }); err != nil {
		p.t.Fatal(err)
	}
	<-done
}

func (p *process) count(id string) (count int) {
	p.t.Helper()
	p.in(id, func(r *room.Room) { count = r.Game().(*tally).count })
	return count
}

func (p *process) tick(id string) (tick uint64) {
	p.t.Helper()
	p.in(id, func(r *room.Room) { tick = r.Tick() })
	return tick
}

func (p *process) expectLog(text string) {
	p.t.Helper()
	if log := strings.Join(p.log.all(), "\n"); !strings.Contains(log, text) {
		p.t.Fatalf("the log lacks %q:\n%s", text, log)
	}
}

// resumer is a client that can resume, and its codec.
type resumer struct {
	conn transport.Conn

	mu      sync.Mutex
	first   string // the token to enter with
	token   string
	id      string
	refusal room.Reason
	heard   []string
}

func (g *resumer) Receive(c *room.Client, m transport.Message) {
	switch verb, rest, _ := strings.Cut(string(m.Data), " "); verb {
	case "chat":
		_ = c.Chat(rest)
	case "ready":
		_ = c.SetReady(true)
	case "kick":
		_ = c.Kick(rest)
	case "leave":
		_ = c.Leave()
	default:
		_ = c.Deliver(m)
	}
}

func (g *resumer) Notify(c *room.Client, e room.Event) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch e.Type {
	case room.Connected:
		_ = c.Enter(g.first)
	case room.Entered:
		g.token, g.id, g.refusal = e.Token, e.Player.ID(), ""
	case room.Refused, room.Exited:
		g.refusal = e.Reason
	case room.Chatted:
		g.heard = append(g.heard, fmt.Sprintf("%d %s: %s", e.Number, e.Player.Name(), e.Text))
	case room.GameEnded:
		g.heard = append(g.heard, fmt.Sprintf("ended %s", e.Result))
	default:
	}
}

func (g *resumer) room() string { return room.OfToken(g.token) }

func (p *process) present(token string) *resumer {
	server, client := transport.Pipe(nil)
	g := &resumer{conn: client, first: token}
	p.Serve(server, g)
	synctest.Wait()
	return g
}

func (p *process) enter(req room.Request) *resumer {
	p.t.Helper()
	req.Resumable = true
	token, err := p.Reserve(req)
	if err != nil {
		p.t.Fatal(err)
	}
	return p.present(token)
}

func (p *process) resume(old *resumer) *resumer {
	p.t.Helper()
	g := p.present(old.token)
	if g.id != old.id {
		p.t.Fatalf("%s resumed as %q, refused with %q; the log has %q", old.id, g.id, g.refusal, p.log.all())
	}
	return g
}

func (g *resumer) say(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		say(t, g.conn, text)
	}
	pass(2 * period)
}

func names(t *testing.T, disk room.Store, collection string) []string {
	t.Helper()
	synctest.Wait()
	found, err := disk.List(t.Context(), collection)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
