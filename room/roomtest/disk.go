package roomtest

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/gridtick/gridtick/room/store"
)

// disk is the store that outlives each process.
type disk struct {
	store.Memory
	collections sync.Map // the names of those that were written to
}

func (d *disk) copyTo(ctx context.Context, other *disk) error {
	for key := range d.collections.Range {
		collection := key.(string)
		names, err := d.List(ctx, collection)
		if err != nil {
			return err
		}
		for _, name := range names {
			value, _, err := d.Get(ctx, collection, name)
			if err == nil {
				_, _, err = other.Put(ctx, collection, name, value, 0)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// A plug joins a process to the disk. Once it is pulled, nothing that the process writes arrives.
type plug struct {
	*disk
	pulled atomic.Bool
}

func (p *plug) Put(ctx context.Context, collection, name string, value []byte, expected uint64) (uint64, bool, error) {
	if p.pulled.Load() {
		return expected, true, nil
	}
	p.collections.Store(collection, true)
	return p.disk.Put(ctx, collection, name, value, expected)
}

func (p *plug) Delete(ctx context.Context, collection, name string, expected uint64) (bool, error) {
	if p.pulled.Load() {
		return true, nil
	}
	return p.disk.Delete(ctx, collection, name, expected)
}
