// Package sqlstore is a store.Store in SQLite or PostgreSQL. It imports no driver: open the database with one, such as
// modernc.org/sqlite or github.com/jackc/pgx/v5/stdlib.
//
//   - On one machine: [SQLite].
//   - Shared by the nodes of a cluster: [PostgreSQL].
//
// Everything is in one table, which is made if it is missing:
//
//	gridtick_store (collection TEXT, name TEXT, version BIGINT, value BYTEA)
package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/gridtick/gridtick/room/store"
)

// Both databases understand these statements.
const (
	createTable = `CREATE TABLE IF NOT EXISTS gridtick_store (
		collection TEXT NOT NULL,
		name TEXT NOT NULL,
		version BIGINT NOT NULL,
		value BYTEA NOT NULL,
		PRIMARY KEY (collection, name))`
	selectValue = `SELECT value, version FROM gridtick_store WHERE collection = $1 AND name = $2`
	selectNames = `SELECT name FROM gridtick_store WHERE collection = $1`
	insertValue = `INSERT INTO gridtick_store VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`
	updateValue = `UPDATE gridtick_store SET version = $3, value = $4 WHERE collection = $1 AND name = $2 AND version = $5`
	deleteValue = `DELETE FROM gridtick_store WHERE collection = $1 AND name = $2 AND version = $3`
)

const postgresConnections = 16

// SQLite returns a store in an SQLite database. It limits db to one connection, since SQLite has one writer at a time,
// and turns on the write-ahead log, so that an operator can read the file while the server runs. Changes that are made
// at the same time share a commit. The caller closes db.
func SQLite(ctx context.Context, db *sql.DB) (store.Store, error) {
	db.SetMaxOpenConns(1)
	err := makeTable(ctx, db, `PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;`)
	if err != nil {
		return nil, err
	}
	// SQLite takes longer to parse these statements than to run them.
	prepared := map[string]*sql.Stmt{}
	for _, statement := range []string{selectValue, insertValue, updateValue, deleteValue} {
		prepared[statement], err = db.PrepareContext(ctx, statement) //nolint:sqlclosecheck // Closing db closes it.
		if err != nil {
			return nil, fmt.Errorf("sqlstore: using the table gridtick_store: %w", err)
		}
	}
	batches := &batcher{db: db, prepared: prepared}
	return table{db, prepared[selectValue].QueryRowContext, batches.changeOne}, nil
}

// PostgreSQL returns a store in a PostgreSQL database, which many servers may share. If db has no limit on its
// connections, it gets one of 16, because a burst of saves would use up the database's own. The caller closes db.
func PostgreSQL(ctx context.Context, db *sql.DB) (store.Store, error) {
	if db.Stats().MaxOpenConnections == 0 {
		db.SetMaxOpenConns(postgresConnections)
		db.SetMaxIdleConns(postgresConnections)
	}
	// Without the lock, one of two servers that start together fails to make the table.
	err := makeTable(ctx, db, `SELECT pg_advisory_xact_lock(hashtext('gridtick_store'));`)
	if err != nil {
		return nil, err
	}
	selectOne := func(ctx context.Context, args ...any) *sql.Row {
		return db.QueryRowContext(ctx, selectValue, args...)
	}
	changeOne := func(ctx context.Context, statement string, args ...any) (bool, error) {
		return foundRow(db.ExecContext(ctx, statement, args...))
	}
	return table{db, selectOne, changeOne}, nil
}

func makeTable(ctx context.Context, db *sql.DB, first string) error {
	_, err := db.ExecContext(ctx, first+createTable)
	if err != nil {
		return fmt.Errorf("sqlstore: making the table gridtick_store: %w", err)
	}
	return nil
}

type table struct {
	db *sql.DB
	// selectOne runs selectValue.
	selectOne func(ctx context.Context, args ...any) *sql.Row
	// changeOne runs a statement, and reports whether it found its row.
	changeOne func(ctx context.Context, statement string, args ...any) (bool, error)
}

func (t table) Get(ctx context.Context, collection, name string) (value []byte, version uint64, err error) {
	if err := store.CheckNames(collection, name); err != nil {
		return nil, 0, err
	}
	err = t.selectOne(ctx, collection, name).Scan(&value, &version)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, 0, nil
	}
	return value, version, err
}

func (t table) Put(ctx context.Context, collection, name string, value []byte, expected uint64) (version uint64, ok bool, err error) {
	if err := store.CheckNames(collection, name); err != nil {
		return 0, false, err
	}
	if value == nil {
		value = []byte{} // nil would be NULL
	}
	// A count would start again after a Delete.
	next := 1 + rand.Int64N(math.MaxInt64)
	if expected == 0 {
		ok, err = t.changeOne(ctx, insertValue, collection, name, next, value)
	} else {
		ok, err = t.changeOne(ctx, updateValue, collection, name, next, value, int64(expected))
	}
	if !ok {
		return 0, false, err
	}
	return uint64(next), true, nil
}

func (t table) Delete(ctx context.Context, collection, name string, expected uint64) (ok bool, err error) {
	if err := store.CheckNames(collection, name); err != nil {
		return false, err
	}
	return t.changeOne(ctx, deleteValue, collection, name, int64(expected))
}

func (t table) List(ctx context.Context, collection string) (names []string, err error) {
	if err := store.CheckNames(collection); err != nil {
		return nil, err
	}
	rows, err := t.db.QueryContext(ctx, selectNames, collection)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var name string
		if err := rows.Scan(&name); err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, rows.Err()
}

func foundRow(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	changed, err := result.RowsAffected()
	return changed == 1, err
}
