package cluster

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gridtick/gridtick/room/store"
)

// The store is a stream on disk that keeps one message for each subject:
//
//	CLUSTER.store.COLLECTION.NAME  the value, whose version is its sequence number
//
// It is no KV bucket, since those keep a marker for each deleted key, and let a
// replica that is behind answer a read.

// deletedHeader marks the message with which Delete replaces a value, before it removes that too.
const deletedHeader = "Gridtick-Deleted"

// contendedWait is the pause before a write is tried again, while replicas agree on another to the same name.
const contendedWait = 5 * time.Millisecond

// natsStore is a store.Store in JetStream.
type natsStore struct {
	node    *Node
	streams streamOpener
}

var _ store.Store = (*natsStore)(nil)

func (s *natsStore) subject(collection, name string) string {
	return s.node.options.Name + ".store." + collection + "." + name
}

// use runs one call of the store, within the time that NATS has for an answer.
func (s *natsStore) use(ctx context.Context, call func(context.Context, *stream) error, names ...string) error {
	err := errors.Join(ctx.Err(), store.CheckNames(names...))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, s.node.options.pace.answer)
	defer cancel()
	opened, err := s.streams.current(ctx, s.node)
	if err != nil {
		return err
	}
	err = call(ctx, opened)
	if errors.Is(err, jetstream.ErrNoStreamResponse) || errors.Is(err, jetstream.ErrStreamNotFound) {
		s.streams.forget()
	}
	return err
}

func (s *natsStore) Get(ctx context.Context, collection, name string) (value []byte, version uint64, err error) {
	err = s.use(ctx, func(ctx context.Context, in *stream) error {
		value, version, err = in.read(ctx, s.subject(collection, name))
		return err
	}, collection, name)
	return value, version, err
}

func (s *natsStore) Put(ctx context.Context, collection, name string, value []byte, expected uint64) (version uint64, ok bool, err error) {
	err = s.use(ctx, func(ctx context.Context, in *stream) error {
		version, err = s.put(ctx, in, &nats.Msg{Subject: s.subject(collection, name), Data: value}, expected)
		return err
	}, collection, name)
	return version, version != 0, err
}

// put returns version 0 if another writer was first.
func (s *natsStore) put(ctx context.Context, in *stream, m *nats.Msg, expected uint64) (version uint64, err error) {
	version, err = in.write(ctx, m, expected)
	if version != 0 || err != nil {
		return version, err
	}
	// NATS may have lost its disk, which must end no game: the old version then counts as none.
	lost, err := s.streams.lost(ctx, in, expected)
	if err != nil || expected != 0 && !lost {
		return 0, err
	}
	_, current, err := in.read(ctx, m.Subject) // which clears away an unfinished Delete
	if err != nil || current != 0 {
		return 0, err
	}
	return in.write(ctx, m, 0)
}

func (s *natsStore) Delete(ctx context.Context, collection, name string, expected uint64) (ok bool, err error) {
	err = s.use(ctx, func(ctx context.Context, in *stream) error {
		if expected == 0 {
			return nil
		}
		// Only a write can be made to depend on the version.
		marker := &nats.Msg{Subject: s.subject(collection, name), Header: nats.Header{deletedHeader: {"true"}}}
		version, err := in.write(ctx, marker, expected)
		if version == 0 {
			return err
		}
		ok = true
		return in.remove(ctx, marker.Subject, version)
	}, collection, name)
	return ok && err == nil, err
}

func (s *natsStore) List(ctx context.Context, collection string) (names []string, err error) {
	err = s.use(ctx, func(ctx context.Context, in *stream) error {
		prefix := s.subject(collection, "")
		info, err := in.Info(ctx, jetstream.WithSubjectFilter(prefix+"*"))
		if err != nil {
			return err
		}
		for subject := range info.State.Subjects {
			names = append(names, strings.TrimPrefix(subject, prefix))
		}
		return nil
	}, collection)
	return names, err
}

func (in *stream) read(ctx context.Context, subject string) (value []byte, version uint64, err error) {
	m, err := in.GetLastMsgForSubject(ctx, subject)
	switch {
	case errors.Is(err, jetstream.ErrMsgNotFound):
		return nil, 0, nil
	case err != nil:
		return nil, 0, err
	case m.Header.Get(deletedHeader) != "":
		return nil, 0, in.remove(ctx, subject, m.Sequence)
	}
	return m.Data, m.Sequence, nil
}

// write returns version 0 if the subject's version is not the expected one.
func (in *stream) write(ctx context.Context, m *nats.Msg, expected uint64) (version uint64, err error) {
	for {
		ack, err := in.js.PublishMsg(ctx, m, jetstream.WithExpectLastSequencePerSubject(expected))
		switch {
		case err == nil:
			return ack.Sequence, nil
		case errors.Is(err, nats.ErrMaxPayload):
			return 0, fmt.Errorf("a value of %d bytes does not fit NATS's max_payload of %d: raise that, or name another store",
				len(m.Data), in.link.MaxPayload())
		case codeOf(err) == jetstream.JSErrCodeStreamWrongLastSequence:
			return 0, nil
		case codeOf(err) != jetstream.JSErrCodeStreamWrongLastSequenceConstant:
			return 0, err
		}
		sleep(ctx, contendedWait)
	}
}

// remove spares a value that was written after that version.
func (in *stream) remove(ctx context.Context, subject string, version uint64) error {
	return in.Purge(ctx, jetstream.WithPurgeSubject(subject), jetstream.WithPurgeSequence(version+1))
}
