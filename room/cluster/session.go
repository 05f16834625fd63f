package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	json "github.com/goccy/go-json"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/time/rate"
)

// The directory is one bucket, so that one watch sees leases and rooms in order.
// Only a key's own node writes it.
//
//	node.NODE       a lease, renewed every beat
//	room.NODE.ROOM  a room.Info, which counts only under its node's lease
const (
	leasePrefix = "node."
	roomPrefix  = "room."
)

type lease struct{ URL string }

// session is one unbroken spell of contact with the directory. Any fault ends
// it, and the next reads and writes everything afresh: that is the only repair.
type session struct {
	link             *link
	directory, locks jetstream.KeyValue
	watcher          jetstream.KeyWatcher
	revision         uint64 // of the lease
	reconnects       uint64

	ctx context.Context
	end context.CancelCauseFunc
}

const onItsOwn = "out of the cluster: serving this node's rooms only"

// maintain runs one session after another until the node closes. The first is
// nil if NATS was down at the start.
func (n *Node) maintain(s *session) {
	if s == nil {
		s = n.awaitSession()
	}
	for s != nil {
		err := n.run(s)
		if n.ctx.Err() != nil {
			n.resign(s)
			return
		}
		n.logger.Warn(onItsOwn, "reason", Unavailable, "error", err)
		s = n.awaitSession()
	}
}

// awaitSession returns nil if the node closes first.
func (n *Node) awaitSession() *session {
	complaints := rate.Sometimes{Interval: time.Minute}
	wait := n.options.pace.poll
	for sleep(n.ctx, wait) {
		s, err := n.openSession(n.ctx)
		if err == nil {
			n.logger.Info("back in the cluster")
			return s
		}
		if n.ctx.Err() == nil && !errors.Is(err, errNATSDown) {
			complaints.Do(func() { n.logger.Warn("NATS is up, but the directory cannot be opened", "error", err) })
			wait = n.options.pace.beat
		}
	}
	return nil
}

// openFirstSession outlasts an election, such as the one for a bucket that
// another node is creating at this moment.
func (n *Node) openFirstSession(ctx context.Context) (*session, error) {
	deadline := time.Now().Add(2 * n.options.pace.request)
	for {
		s, err := n.openSession(ctx)
		if !leaderless(err) || time.Now().After(deadline) {
			return s, err
		}
		sleep(ctx, n.options.pace.poll)
		if ctx.Err() != nil {
			return nil, err
		}
	}
}

func leaderless(err error) bool {
	if errors.Is(err, errNATSDown) {
		return false
	}
	return codeOf(err) == temporarilyUnavailable ||
		errors.Is(err, context.DeadlineExceeded) || errors.Is(err, jetstream.ErrNoStreamResponse)
}

// openSession connects, takes a lease and reads the whole directory.
func (n *Node) openSession(ctx context.Context) (*session, error) {
	l, err := n.connect()
	if err != nil {
		return nil, err
	}
	s := &session{link: l, reconnects: l.Stats().Reconnects}
	s.ctx, s.end = context.WithCancelCause(n.ctx)
	stop := context.AfterFunc(ctx, func() { s.end(context.Cause(ctx)) })
	defer stop()
	err = n.load(s)
	if err == nil {
		n.session.Store(s)
		return s, nil
	}
	s.close(err)
	if denied := l.LastError(); errors.Is(denied, nats.ErrPermissionViolation) && !n.deniesStore(denied) {
		l.Close() // a denied subscription stays dead even once it is allowed
		return nil, n.explainDenial(l, denied)
	}
	return nil, fmt.Errorf("opening the directory, which needs JetStream: %w", err)
}

func (n *Node) load(s *session) (err error) {
	err = n.checkAccount(s)
	if err != nil {
		return err
	}
	err = n.openBuckets(s)
	if err != nil {
		return err
	}
	err = n.renew(s)
	if err != nil {
		return err
	}
	// The watch lasts as long as its context, so silence is limited from outside.
	stalled := time.AfterFunc(n.options.pace.request, func() { s.end(errors.New("the directory did not load")) })
	defer stalled.Stop()
	s.watcher, err = s.directory.WatchAll(s.ctx)
	if err != nil {
		return err
	}
	for id, w := range n.written {
		n.written[id] = written{info: w.info} // the bucket may have lost it
	}
	n.view.begin()
	for entry := range s.watcher.Updates() {
		if entry == nil {
			n.view.refresh()
			return nil
		}
		stalled.Reset(n.options.pace.request)
		n.view.apply(entry)
	}
	return errors.Join(errWatchEnded, context.Cause(s.ctx))
}

var errWatchEnded = errors.New("the watch on the directory ended")

// run returns why the session ended.
func (n *Node) run(s *session) error {
	var work sync.WaitGroup
	every := func(interval time.Duration, do func(*session) error) {
		work.Go(func() {
			for sleep(s.ctx, interval) {
				if err := do(s); err != nil {
					s.end(err)
				}
			}
		})
	}
	every(n.options.pace.beat, n.renew)
	every(n.options.pace.poll, n.publish)
	every(n.options.pace.poll, n.review)
	work.Go(func() {
		for entry := range s.watcher.Updates() {
			if theirs := n.view.apply(entry); theirs != "" {
				n.checkIfHere(theirs)
			}
		}
		s.end(errWatchEnded)
	})
	signal(n.checkDue)
	signal(n.sweepDue)
	<-s.ctx.Done()
	n.session.Store(nil)
	_ = s.watcher.Stop() // its context may have stopped it
	work.Wait()
	return context.Cause(s.ctx)
}

func (s *session) close(why error) {
	s.end(why)
	if s.watcher != nil {
		_ = s.watcher.Stop()
		for range s.watcher.Updates() { // its goroutine may be waiting to deliver
			continue
		}
	}
}

// renew expects the lease's last revision, and so fails if the bucket has been
// emptied or made anew.
func (n *Node) renew(s *session) error {
	ctx, cancel := context.WithTimeout(s.ctx, n.options.pace.answer)
	defer cancel()
	value, err := json.Marshal(lease{URL: n.options.PublicURL})
	if err != nil {
		return err
	}
	if s.revision == 0 {
		s.revision, err = s.directory.Put(ctx, leasePrefix+n.id, value)
	} else {
		s.revision, err = s.directory.Update(ctx, leasePrefix+n.id, value, s.revision)
	}
	if err != nil {
		return fmt.Errorf("renewing the lease: %w", err)
	}
	return nil
}

// review checks that the view is still being fed, and lists what it holds.
func (n *Node) review(s *session) error {
	switch {
	case !s.link.IsConnected() || s.link.Stats().Reconnects != s.reconnects:
		return errors.New("the connection to NATS broke")
	case n.view.silent():
		return errors.New("the watch on the directory fell silent")
	}
	n.view.refresh()
	if n.view.takeDepartures() {
		signal(n.sweepDue)
	}
	lost, back := n.view.news()
	for _, url := range lost {
		n.logger.Warn("a node stopped renewing its lease: it was killed, is frozen or has lost NATS", "reason", NodeLost, "url", url)
	}
	for _, url := range back {
		n.logger.Info("a lost node is back", "url", url)
	}
	if n.view.hasTwin() {
		n.twinLogged.Do(func() {
			n.logger.Error("another node has the same public URL: each needs its own", "url", n.options.PublicURL)
		})
	}
	return nil
}

// resign spares the other nodes the wait for the lease to lapse.
func (n *Node) resign(s *session) {
	ctx, cancel := context.WithTimeout(context.Background(), n.options.pace.answer)
	defer cancel()
	_ = s.directory.Delete(ctx, leasePrefix+n.id) // if this fails, the lease lapses
}
