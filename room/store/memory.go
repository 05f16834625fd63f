package store

import (
	"bytes"
	"cmp"
	"context"
	"sync"
)

// Memory is a [Store] that ends with its process, for tests. The zero value is empty and ready.
type Memory struct {
	mu      sync.Mutex
	entries map[key]entry
	writes  uint64
}

type entry struct {
	value   []byte
	version uint64
}

// Get implements [Store].
func (m *Memory) Get(ctx context.Context, collection, name string) (value []byte, version uint64, err error) {
	if err := cmp.Or(ctx.Err(), CheckNames(collection, name)); err != nil {
		return nil, 0, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	found := m.entries[key{collection, name}]
	return bytes.Clone(found.value), found.version, nil
}

// Put implements [Store].
func (m *Memory) Put(ctx context.Context, collection, name string, value []byte, expected uint64) (version uint64, ok bool, err error) {
	if err := cmp.Or(ctx.Err(), CheckNames(collection, name)); err != nil {
		return 0, false, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	k := key{collection, name}
	if m.entries[k].version != expected {
		return 0, false, nil
	}
	if m.entries == nil {
		m.entries = map[key]entry{}
	}
	m.writes++
	m.entries[k] = entry{value: bytes.Clone(value), version: m.writes}
	return m.writes, true, nil
}

// Delete implements [Store].
func (m *Memory) Delete(ctx context.Context, collection, name string, expected uint64) (ok bool, err error) {
	if err := cmp.Or(ctx.Err(), CheckNames(collection, name)); err != nil {
		return false, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	k := key{collection, name}
	if expected == 0 || m.entries[k].version != expected {
		return false, nil
	}
	delete(m.entries, k)
	return true, nil
}

// List implements [Store].
func (m *Memory) List(ctx context.Context, collection string) (names []string, err error) {
	if err := cmp.Or(ctx.Err(), CheckNames(collection)); err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for k := range m.entries {
		if k.collection == collection {
			names = append(names, k.name)
		}
	}
	return names, nil
}
