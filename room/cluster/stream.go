package cluster

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// storeBytes is the size of the store's stream, for an account that demands sizes.
const storeBytes = 256 << 20

// errNoStore is the failure to open the store that only an operator can mend.
var errNoStore = errors.New("NATS does not allow the store")

// stream is the store's stream, as reached over one connection.
type stream struct {
	jetstream.Stream
	js   jetstream.JetStream
	link *link
}

// streamOpener opens the store's stream when it is first needed, and again once
// it or the connection is gone. It is safe for concurrent use.
type streamOpener struct {
	mu        sync.Mutex
	opened    *stream
	oldest    *uint64 // the first version of the first stream that it opened
	refusal   error
	refusedAt time.Time
}

func (o *streamOpener) current(ctx context.Context, n *Node) (*stream, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.opened != nil && o.opened.link.IsConnected() {
		return o.opened, nil
	}
	if o.refusal != nil && time.Since(o.refusedAt) < n.options.pace.sweep {
		return nil, o.refusal
	}
	// The directory comes first, since the account may have no stream to spare.
	s := n.online()
	if s == nil {
		return nil, errNATSDown
	}
	opened, err := n.openStream(ctx, s.link)
	if errors.Is(err, errNoStore) {
		o.refusal = err
		o.refusedAt = time.Now()
	}
	if err != nil {
		return nil, err
	}
	o.opened = opened
	o.refusal = nil
	if o.oldest == nil {
		o.oldest = new(opened.CachedInfo().Config.FirstSeq)
	}
	return opened, nil
}

func (o *streamOpener) forget() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.opened = nil
}

func (o *streamOpener) refused() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.refusal != nil
}

// lost reports whether a version is from an earlier stream, which NATS no longer has.
func (o *streamOpener) lost(ctx context.Context, in *stream, version uint64) (bool, error) {
	o.mu.Lock()
	oldest := *o.oldest
	o.mu.Unlock()
	if version == 0 || version < oldest {
		return false, nil
	}
	info, err := in.Info(ctx)
	if err != nil {
		return false, err
	}
	return version < info.Config.FirstSeq, nil
}

func (n *Node) streamName() string { return n.options.Name + "_store" }

// openStream leaves an existing stream as it is, so that an operator may place it.
func (n *Node) openStream(ctx context.Context, l *link) (*stream, error) {
	js, err := jetstream.New(l.Conn)
	if err != nil {
		return nil, err
	}
	// NATS answers a write that it forbids with an error for the whole connection, before the flush returns.
	err = errors.Join(l.Publish(n.options.Name+".store.probe", nil), l.FlushWithContext(ctx))
	var found jetstream.Stream
	if err == nil && !n.deniesStore(l.LastError()) {
		found, err = n.findOrCreateStream(ctx, js)
	}
	if denied := l.LastError(); found == nil && n.deniesStore(denied) {
		return nil, fmt.Errorf("%w: %w: let this NATS user publish to %s.store.> and $JS.API.>", errNoStore, denied, n.options.Name)
	}
	if codeOf(err) != 0 && !leaderless(err) {
		return nil, fmt.Errorf("%w: %w: let the account make the stream %s, of up to %d MiB on disk",
			errNoStore, err, n.streamName(), storeBytes>>20)
	}
	if err != nil {
		return nil, err
	}
	config := found.CachedInfo().Config
	if config.MaxMsgsPerSubject != 1 || config.MaxAge != 0 || config.Discard != jetstream.DiscardNew || config.AllowDirect {
		return nil, fmt.Errorf("%w: give the stream %s one message for each subject, no age limit, discard new and no direct get",
			errNoStore, n.streamName())
	}
	return &stream{found, js, l}, nil
}

func (n *Node) findOrCreateStream(ctx context.Context, js jetstream.JetStream) (jetstream.Stream, error) {
	found, err := js.Stream(ctx, n.streamName())
	if !errors.Is(err, jetstream.ErrStreamNotFound) {
		return found, err
	}
	config := jetstream.StreamConfig{
		Name:              n.streamName(),
		Subjects:          []string{n.options.Name + ".store.*.*"},
		Storage:           jetstream.FileStorage,
		Replicas:          n.options.Replicas,
		MaxMsgsPerSubject: 1,
		Discard:           jetstream.DiscardNew,           // a full store refuses a write, and drops no other room
		FirstSeq:          uint64(time.Now().UnixMicro()), // above every version of a stream that was lost
	}
	found, err = js.CreateStream(ctx, config)
	if codeOf(err) == maxBytesRequired {
		config.MaxBytes = storeBytes
		found, err = js.CreateStream(ctx, config)
	}
	if codeOf(err) == 0 {
		return found, err
	}
	// Another node may have been quicker, and have used up what the account allows.
	theirs, lookupErr := js.Stream(ctx, n.streamName())
	if errors.Is(lookupErr, jetstream.ErrStreamNotFound) && !errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
		return nil, err
	}
	return theirs, lookupErr
}

// deniesStore reports whether a connection's error is that it may not use the store.
func (n *Node) deniesStore(err error) bool {
	if !errors.Is(err, nats.ErrPermissionViolation) {
		return false
	}
	return strings.Contains(err.Error(), n.streamName()) || strings.Contains(err.Error(), n.options.Name+".store.")
}
