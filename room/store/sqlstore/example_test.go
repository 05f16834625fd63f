package sqlstore_test

import (
	"context"
	"database/sql"
	"fmt"

	_ "modernc.org/sqlite"

	"github.com/gridtick/gridtick/room/store/sqlstore"
)

// A value that is JSON can be queried in place.
func ExampleSQLite() {
	db, err := sql.Open("sqlite", ":memory:") // or a file's path
	if err != nil {
		panic(err)
	}
	defer db.Close()

	ctx := context.Background()
	kept, err := sqlstore.SQLite(ctx, db)
	if err != nil {
		panic(err)
	}
	_, ok, err := kept.Put(ctx, "scores", "best", []byte(`{"points": 12}`), 0)
	fmt.Println(ok, err)

	var points int
	err = db.QueryRow(`SELECT CAST(value AS TEXT) ->> 'points' FROM gridtick_store`).Scan(&points)
	fmt.Println(points, err)
	// Output:
	// true <nil>
	// 12 <nil>
}
