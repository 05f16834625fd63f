package main

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver "pgx"
	_ "modernc.org/sqlite"             // the driver "sqlite"

	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/room/store/sqlstore"
)

// openStore opens PostgreSQL for a URL, or else an SQLite file, and says which.
func openStore(ctx context.Context, where string) (store.Store, *sql.DB, error) {
	if strings.HasPrefix(where, "postgres://") || strings.HasPrefix(where, "postgresql://") {
		fmt.Println("The town is kept in PostgreSQL") // not the URL, which may hold a password
		db, err := sql.Open("pgx", where)
		if err != nil {
			return nil, nil, err
		}
		kept, err := sqlstore.PostgreSQL(ctx, db)
		return kept, db, err
	}
	file, err := filepath.Abs(where)
	if err != nil {
		return nil, nil, err
	}
	fmt.Println("The town is kept in", file)
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(file))
	if err != nil {
		return nil, nil, err
	}
	kept, err := sqlstore.SQLite(ctx, db)
	return kept, db, err
}
