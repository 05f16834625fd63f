package store

import (
	"context"
	"fmt"
	"regexp"
)

// A Store holds values, each under a name in a collection, and changes one only for a caller who has seen its latest
// version. That is how several servers share a store, and never overwrite each other. It is safe for concurrent use.
//
// A version says nothing about order. Version 0 stands for no value, and no other comes back for the same name, not
// even after a Delete. Collections and names must pass [CheckNames].
//
// A change that reports ok is durable. One that is not ok, with no error, lost to another writer and changed nothing.
// After an error, a change may or may not have happened, but never in part; Get tells which.
type Store interface {
	// Get returns a value and its version, which is 0 if there is none.
	Get(ctx context.Context, collection, name string) (value []byte, version uint64, err error)
	// Put stores a value, if the current version is the expected one. Expect 0 to create it.
	Put(ctx context.Context, collection, name string, value []byte, expected uint64) (version uint64, ok bool, err error)
	// Delete removes a value, if there is one and it has the expected version.
	Delete(ctx context.Context, collection, name string, expected uint64) (ok bool, err error)
	// List returns the names in a collection, in any order.
	List(ctx context.Context, collection string) (names []string, err error)
}

// These characters are safe as a file's name, also where letter case is ignored, and as a key in NATS.
var validName = regexp.MustCompile(`^[a-z0-9_=-]+$`)

const maxNameBytes = 200

// CheckNames returns an error unless each name has 1 to 200 characters, all lower-case letters, digits, _, - or =.
// An implementation of [Store] calls it on the collection and the name that it is given.
func CheckNames(names ...string) error {
	for _, name := range names {
		if len(name) > maxNameBytes || !validName.MatchString(name) {
			return fmt.Errorf("store: bad name %.40q: use 1 to %d of a-z, 0-9, _, - and =", name, maxNameBytes)
		}
	}
	return nil
}

type key struct{ collection, name string }
