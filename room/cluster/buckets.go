package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// The sizes of the buckets, for an account that demands sizes.
const (
	directoryBytes = 64 << 20
	locksBytes     = 1 << 20
)

// JetStream's codes that the NATS library has no names for.
const (
	temporarilyUnavailable jetstream.ErrorCode = 10008
	maxBytesRequired       jetstream.ErrorCode = 10113
)

// openBuckets also tries what the session would otherwise first need when a player comes.
func (n *Node) openBuckets(s *session) (err error) {
	s.directory, err = n.bucket(s, "directory", n.options.pace.keep, directoryBytes)
	if err != nil {
		return err
	}
	s.locks, err = n.bucket(s, "locks", n.options.pace.lease, locksBytes)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(s.ctx, n.options.pace.answer)
	defer cancel()
	status, err := s.directory.Status(ctx)
	if err != nil {
		return err
	}
	ttl, wanted := status.TTL(), n.options.pace.keep
	if ttl == 0 {
		n.logger.Warn("the directory will grow for ever: give its bucket a TTL", "bucket", status.Bucket(), "ttl", wanted)
	} else if ttl < wanted {
		return fmt.Errorf("the bucket %s forgets rooms after %v: set its TTL to %v, or delete it", status.Bucket(), ttl, wanted)
	}
	return s.locks.Delete(ctx, "probe")
}

// bucket leaves an existing bucket as it is, so that an operator may place it.
func (n *Node) bucket(s *session, name string, ttl time.Duration, size int64) (jetstream.KeyValue, error) {
	js, err := jetstream.New(s.link.Conn)
	if err != nil {
		return nil, err
	}
	name = n.options.Name + "_" + name
	// While NATS elects a leader it answers nothing, so asking again beats waiting long.
	lookup, cancel := context.WithTimeout(s.ctx, n.options.pace.answer)
	defer cancel()
	bucket, err := js.KeyValue(lookup, name)
	if !errors.Is(err, jetstream.ErrBucketNotFound) {
		return bucket, err
	}
	creation, cancel := context.WithTimeout(s.ctx, n.options.pace.request)
	defer cancel()
	config := jetstream.KeyValueConfig{Bucket: name, TTL: ttl, Storage: jetstream.MemoryStorage, Replicas: n.options.Replicas}
	bucket, err = js.CreateKeyValue(creation, config)
	if codeOf(err) == maxBytesRequired {
		config.MaxBytes = size
		bucket, err = js.CreateKeyValue(creation, config)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: let the account make the bucket %s, of up to %d MiB in memory, or make it yourself with a TTL of %v",
			err, name, size>>20, ttl)
	}
	return bucket, nil
}

func codeOf(err error) jetstream.ErrorCode {
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok {
		return refusal.ErrorCode
	}
	return 0
}
