// Package storetest checks that an implementation keeps the contract of [store.Store].
package storetest

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gridtick/gridtick/room/store"
)

// Run runs the checks as subtests. Each calls open for an empty store of its own.
func Run(t *testing.T, open func(t *testing.T) store.Store) {
	for _, check := range []struct {
		name string
		run  func(subject)
	}{
		{"a missing value has version 0", missingValue},
		{"any bytes come back as they were put", anyBytes},
		{"only the latest version may write", staleWriter},
		{"only the latest version may delete", staleDeleter},
		{"a version does not come back after a delete", versionAfterDelete},
		{"collections are apart", collections},
		{"bad names are errors", badNames},
		{"an ended context is an error", endedContext},
		{"of many who create one name, one wins", racingCreators},
		{"racing writers lose no update", racingWriters},
	} {
		t.Run(check.name, func(t *testing.T) { check.run(subject{t, open(t)}) })
	}
}

const (
	things = "things"
	racers = 8
)

// subject is a store whose errors fail the test.
type subject struct {
	t     *testing.T
	store store.Store
}

func (s subject) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s subject) put(collection, name, value string, expected uint64) (version uint64) {
	s.t.Helper()
	version, ok, err := s.store.Put(s.t.Context(), collection, name, []byte(value), expected)
	s.must(err)
	if !ok || version == 0 || version == expected {
		s.t.Fatalf("Put %q at version %d gave version %d and ok %v", name, expected, version, ok)
	}
	return version
}

func (s subject) refusesPut(name string, expected uint64) {
	s.t.Helper()
	_, ok, err := s.store.Put(s.t.Context(), things, name, []byte("refused"), expected)
	s.must(err)
	if ok {
		s.t.Fatalf("Put %q at the wrong version %d was ok", name, expected)
	}
}

func (s subject) deletes(name string, expected uint64, want bool) {
	s.t.Helper()
	ok, err := s.store.Delete(s.t.Context(), things, name, expected)
	s.must(err)
	if ok != want {
		s.t.Fatalf("Delete %q at version %d gave ok %v", name, expected, ok)
	}
}

func (s subject) holds(name, want string, wantVersion uint64) {
	s.t.Helper()
	value, version, err := s.store.Get(s.t.Context(), things, name)
	s.must(err)
	if string(value) != want || version != wantVersion {
		s.t.Fatalf("%q is %.40q at version %d, want %.40q at %d", name, value, version, want, wantVersion)
	}
}

func (s subject) lists(collection string, want ...string) {
	s.t.Helper()
	names, err := s.store.List(s.t.Context(), collection)
	s.must(err)
	slices.Sort(names)
	if !slices.Equal(names, want) {
		s.t.Fatalf("%s has %q, want %q", collection, names, want)
	}
}

func missingValue(s subject) {
	s.holds("a", "", 0)
	s.lists(things)
	s.refusesPut("a", 1)
	s.deletes("a", 0, false)
	s.deletes("a", 1, false)
}

func anyBytes(s subject) {
	large := strings.Repeat("0123456789abcdef", 32<<10)
	var version uint64
	for _, value := range []string{"", "\x00\xff'\"\\", large, "007", "short"} {
		version = s.put(things, "a", value, version)
		s.holds("a", value, version)
	}

	reused := []byte("first")
	version, _, err := s.store.Put(s.t.Context(), things, "b", reused, 0)
	s.must(err)
	clear(reused)
	s.holds("b", "first", version)

	version, _, err = s.store.Put(s.t.Context(), things, "c", nil, 0)
	s.must(err)
	s.holds("c", "", version)
}

func staleWriter(s subject) {
	first := s.put(things, "a", "same", 0)
	second := s.put(things, "a", "same", first)
	s.refusesPut("a", 0)
	s.refusesPut("a", first)
	s.holds("a", "same", second)
}

func staleDeleter(s subject) {
	first := s.put(things, "a", "old", 0)
	second := s.put(things, "a", "new", first)
	s.deletes("a", 0, false)
	s.deletes("a", first, false)
	s.holds("a", "new", second)
	s.deletes("a", second, true)
	s.deletes("a", second, false)
	s.holds("a", "", 0)
	s.lists(things)
}

func versionAfterDelete(s subject) {
	first := s.put(things, "a", "same", 0)
	s.deletes("a", first, true)
	s.refusesPut("a", first)
	s.put(things, "a", "same", 0)
	s.refusesPut("a", first)
}

func collections(s subject) {
	longest := strings.Repeat("z", 200)
	version := s.put(things, "a", "mine", 0)
	s.put(things, "=-_09", "odd", 0)
	s.put(things, longest, "long", 0)
	s.put("things-aside", "a", "theirs", 0)
	s.holds("a", "mine", version)
	s.lists(things, "=-_09", "a", longest)
	s.lists("things-aside", "a")
	s.lists("thing")
}

// failsEveryCall checks the three calls that take a name.
func (s subject) failsEveryCall(ctx context.Context, collection, name string) {
	s.t.Helper()
	_, _, getErr := s.store.Get(ctx, collection, name)
	_, _, putErr := s.store.Put(ctx, collection, name, []byte("value"), 0)
	_, deleteErr := s.store.Delete(ctx, collection, name, 1)
	if getErr == nil || putErr == nil || deleteErr == nil {
		s.t.Errorf("%.40q in %.40q: Get gave %v, Put %v and Delete %v", name, collection, getErr, putErr, deleteErr)
	}
}

func badNames(s subject) {
	for _, bad := range []string{"", "A", "..", "a/b", "a.b", "*", "a b", "a\n", "é", strings.Repeat("z", 201)} {
		s.failsEveryCall(s.t.Context(), things, bad)
		s.failsEveryCall(s.t.Context(), bad, "a")
		if _, err := s.store.List(s.t.Context(), bad); err == nil {
			s.t.Errorf("List %.40q gave no error", bad)
		}
	}
	s.lists(things)
}

func endedContext(s subject) {
	ctx, cancel := context.WithCancel(s.t.Context())
	cancel()
	s.failsEveryCall(ctx, things, "a")
}

func racingCreators(s subject) {
	var winners atomic.Int32
	var group sync.WaitGroup
	for range racers {
		group.Go(func() {
			_, ok, err := s.store.Put(s.t.Context(), things, "a", []byte("value"), 0)
			if err != nil {
				s.t.Error(err)
			}
			if ok {
				winners.Add(1)
			}
		})
	}
	group.Wait()
	if winners.Load() != 1 {
		s.t.Errorf("%d writers created the same name", winners.Load())
	}
}

// racingWriters has each racer add its own mark to one value a few times.
func racingWriters(s subject) {
	const marksEach = 5
	var group sync.WaitGroup
	for racer := range racers {
		group.Go(func() {
			for range marksEach {
				if err := appendTo(s.t.Context(), s.store, strconv.Itoa(racer)); err != nil {
					s.t.Error(err)
				}
			}
		})
	}
	group.Wait()
	value, _, err := s.store.Get(s.t.Context(), things, "a")
	s.must(err)
	for racer := range racers {
		if bytes.Count(value, []byte(strconv.Itoa(racer))) != marksEach {
			s.t.Fatalf("the value is %q, want %d of each digit", value, marksEach)
		}
	}
}

func appendTo(ctx context.Context, s store.Store, mark string) error {
	for {
		value, version, err := s.Get(ctx, things, "a")
		if err != nil {
			return err
		}
		_, ok, err := s.Put(ctx, things, "a", append(value, mark...), version)
		if ok || err != nil {
			return err
		}
	}
}
