package sqlstore

import (
	"context"
	"database/sql"
	"slices"
	"sync"
)

// maxBatch bounds how long a read waits for SQLite's one connection.
const maxBatch = 128

// A batcher commits together all the changes that arrived during the previous commit. SQLite waits for the disk once
// a commit, so one for each change would allow only some hundreds a second.
type batcher struct {
	db       *sql.DB
	prepared map[string]*sql.Stmt

	mu      sync.Mutex
	waiting []*change
	running bool
}

type change struct {
	statement string
	args      []any
	found     bool
	done      chan error
}

func (b *batcher) changeOne(ctx context.Context, statement string, args ...any) (bool, error) {
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	c := &change{statement: statement, args: args, done: make(chan error, 1)}
	b.add(c)
	var err error
	select {
	case err = <-c.done:
	case <-ctx.Done():
		withdrawn := b.withdraw(c)
		if withdrawn {
			return false, ctx.Err()
		}
		err = <-c.done // a change must not happen after its caller has heard of an error
	}
	return c.found && err == nil, err
}

func (b *batcher) add(c *change) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.waiting = append(b.waiting, c)
	if !b.running {
		b.running = true
		go b.run()
	}
}

func (b *batcher) withdraw(c *change) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.Index(b.waiting, c)
	if i >= 0 {
		b.waiting = slices.Delete(b.waiting, i, i+1)
	}
	return i >= 0
}

func (b *batcher) take() []*change {
	b.mu.Lock()
	defer b.mu.Unlock()
	n := min(len(b.waiting), maxBatch)
	batch := slices.Clone(b.waiting[:n])
	b.waiting = slices.Delete(b.waiting, 0, n)
	b.running = n > 0
	return batch
}

func (b *batcher) run() {
	for {
		batch := b.take()
		if len(batch) == 0 {
			return
		}
		err := b.commit(batch)
		for _, c := range batch {
			c.done <- err
		}
	}
}

func (b *batcher) commit(batch []*change) error {
	ctx := context.Background() // the batch is no one caller's to cancel
	tx, err := b.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // it does nothing after a commit
	for _, c := range batch {
		c.found, err = foundRow(tx.StmtContext(ctx, b.prepared[c.statement]).ExecContext(ctx, c.args...))
		if err != nil {
			return err
		}
	}
	return tx.Commit()
}
