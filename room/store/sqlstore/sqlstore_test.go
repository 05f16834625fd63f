package sqlstore_test

import (
	"crypto/rand"
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/room/store/sqlstore"
	"github.com/gridtick/gridtick/room/store/storetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openSQLite(t *testing.T, path string) *sql.DB {
	db, err := sql.Open("sqlite", path)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

// openPostgres connects to an empty schema of the test's own.
func openPostgres(t *testing.T) *sql.DB {
	url := os.Getenv("GRIDTICK_POSTGRES")
	if url == "" {
		t.Skip("set GRIDTICK_POSTGRES to a postgres:// URL, as .ci/with-postgres does")
	}
	config, err := pgx.ParseConfig(url)
	must(t, err)
	schema := "test_" + strings.ToLower(rand.Text())
	config.RuntimeParams["search_path"] = schema
	db := stdlib.OpenDB(*config)
	_, err = db.Exec("CREATE SCHEMA " + schema)
	must(t, err)
	t.Cleanup(func() {
		_, err := db.Exec("DROP SCHEMA " + schema + " CASCADE")
		must(t, err)
		must(t, db.Close())
	})
	return db
}

func TestSQLiteKeepsTheContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store {
		s, err := sqlstore.SQLite(t.Context(), openSQLite(t, filepath.Join(t.TempDir(), "game.db")))
		must(t, err)
		return s
	})
}

func TestPostgreSQLKeepsTheContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store {
		s, err := sqlstore.PostgreSQL(t.Context(), openPostgres(t))
		must(t, err)
		return s
	})
}

func TestServersThatStartTogetherAllGetTheTable(t *testing.T) {
	db := openPostgres(t)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if _, err := sqlstore.PostgreSQL(t.Context(), db); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
}

func TestAFileThatIsNoDatabaseIsRefusedAndKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.txt")
	notes := strings.Repeat("somebody's notes\n", 100)
	must(t, os.WriteFile(path, []byte(notes), 0o600))
	_, err := sqlstore.SQLite(t.Context(), openSQLite(t, path))
	if err == nil || !strings.Contains(err.Error(), "not a database") {
		t.Errorf("got %v", err)
	}
	after, err := os.ReadFile(path)
	must(t, err)
	if string(after) != notes {
		t.Error("the file has changed")
	}
}
