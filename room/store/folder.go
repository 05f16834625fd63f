package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A Folder is a [Store] on a local disk, for one process at a time. Each value is the whole of the file
// COLLECTION/NAME, which only its owner may read. Files whose names start with a dot are the store's own.
type Folder struct {
	dir  string
	lock *flock.Flock
	// Each name belongs to one shard, so that a few files can be written at once. A shard is used by whoever has
	// taken it from its channel.
	shards [8]chan *shard
}

type shard struct {
	spare string // the name of the file that the next value is written to
	// No other process uses the folder, so versions need not be on disk. A file gets one when it is first met.
	versions map[key]uint64
	closed   bool
}

// OpenFolder opens the store in dir, which it makes if need be. It fails if another process has it open.
func OpenFolder(dir string) (*Folder, error) {
	if err := makeDir(dir); err != nil {
		return nil, fmt.Errorf("store: %w", err)
	}
	f := &Folder{dir: dir, lock: flock.New(filepath.Join(dir, ".lock"))}
	locked, err := f.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("store: %w", err)
	}
	if !locked {
		return nil, fmt.Errorf("store: another process is using %s: stop it, or name another folder", dir)
	}
	for i := range f.shards {
		f.shards[i] = make(chan *shard, 1)
		f.shards[i] <- &shard{spare: fmt.Sprint(".spare-", i), versions: map[key]uint64{}}
	}
	if err := f.removeSpares(); err != nil {
		return nil, errors.Join(fmt.Errorf("store: %w", err), f.lock.Unlock())
	}
	return f, nil
}

// Close waits for the writes in progress, and lets another process open the folder. So does the end of the process.
func (f *Folder) Close() error {
	for _, holder := range f.shards {
		s := <-holder
		s.closed = true
		holder <- s
	}
	return f.lock.Unlock()
}

// removeSpares clears away the half-written files of a process that was killed.
func (f *Folder) removeSpares() error {
	spares, err := fs.Glob(os.DirFS(f.dir), "*/.spare-*")
	for _, spare := range spares {
		err = errors.Join(err, os.Remove(filepath.Join(f.dir, spare)))
	}
	return err
}

// Get implements [Store].
func (f *Folder) Get(ctx context.Context, collection, name string) (value []byte, version uint64, err error) {
	k := key{collection, name}
	err = f.use(ctx, k, func(_ *shard, path string, current uint64) (err error) {
		if current != 0 {
			version = current
			value, err = os.ReadFile(path)
		}
		return err
	})
	return value, version, err
}

// Put implements [Store].
func (f *Folder) Put(ctx context.Context, collection, name string, value []byte, expected uint64) (version uint64, ok bool, err error) {
	k := key{collection, name}
	err = f.use(ctx, k, func(s *shard, path string, current uint64) error {
		if current != expected {
			return nil
		}
		if current == 0 {
			if err := makeDir(filepath.Dir(path)); err != nil {
				return err
			}
		}
		if err := replaceFile(path, s.spareBeside(path), value); err != nil {
			return err
		}
		version = newVersion()
		s.versions[k] = version
		return nil
	})
	return version, version != 0, err
}

// Delete implements [Store].
func (f *Folder) Delete(ctx context.Context, collection, name string, expected uint64) (ok bool, err error) {
	k := key{collection, name}
	err = f.use(ctx, k, func(s *shard, path string, current uint64) error {
		if current == 0 || current != expected {
			return nil
		}
		delete(s.versions, k)
		_ = os.Remove(s.spareBeside(path)) // it may hold an older copy, or not exist
		if err := os.Remove(path); err != nil {
			return err
		}
		ok = true
		return syncDir(filepath.Dir(path))
	})
	return ok && err == nil, err
}

// List implements [Store].
func (f *Folder) List(ctx context.Context, collection string) (names []string, err error) {
	if err := cmp.Or(ctx.Err(), CheckNames(collection)); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(filepath.Join(f.dir, collection))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("store: %w", err)
	}
	for _, entry := range entries {
		if !entry.IsDir() && CheckNames(entry.Name()) == nil {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// use runs work as the only user of a value, and gives it the value's file and version.
func (f *Folder) use(ctx context.Context, k key, work func(s *shard, path string, current uint64) error) error {
	if err := cmp.Or(ctx.Err(), CheckNames(k.collection, k.name)); err != nil {
		return err
	}
	holder := f.shards[crc32.ChecksumIEEE([]byte(k.name))%uint32(len(f.shards))]
	var s *shard
	select {
	case s = <-holder:
		defer func() { holder <- s }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if s.closed {
		return fmt.Errorf("store: %s is closed", f.dir)
	}

	path := filepath.Join(f.dir, k.collection, k.name)
	current, err := s.version(k, path)
	if err == nil {
		err = work(s, path, current)
	}
	if err != nil {
		delete(s.versions, k) // the file may have changed
		return fmt.Errorf("store: %w", err)
	}
	return nil
}

func (s *shard) version(k key, path string) (uint64, error) {
	if version := s.versions[k]; version != 0 {
		return version, nil
	}
	_, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	s.versions[k] = newVersion()
	return s.versions[k], nil
}

func (s *shard) spareBeside(path string) string { return filepath.Join(filepath.Dir(path), s.spare) }

// newVersion is random, so that a version from before a restart matches nothing.
func newVersion() uint64 { return rand.Uint64() | 1 }
