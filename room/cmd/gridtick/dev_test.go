package main

import (
	"bytes"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/transport/netsim"
)

func TestTheWatcherSeesNewFoldersAndIgnoresWhatIsGenerated(t *testing.T) {
	t.Chdir(t.TempDir())
	w, err := watchFolder(".")
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	expect := func(want change, names ...string) {
		for _, name := range names {
			if os.MkdirAll(filepath.Dir(name), 0o700) != nil || os.WriteFile(name, []byte("text"), 0o600) != nil {
				t.Fatal("cannot write", name)
			}
		}
		select {
		case got := <-w.changes:
			if got != want {
				t.Errorf("after %v: %+v, want %+v", names, got, want)
			}
		case <-time.After(time.Minute):
			t.Fatalf("no change after %v", names)
		}
	}
	expect(change{data: true}, "node_modules/a.js", "dist/a.js", ".#game.go", "game.go~", "game_test.go", "maps/cave/a.TMX")
	expect(change{data: true}, "maps/cave/a.TMX")
}

func TestAPackageThatIsNoProgramIsExplained(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("rules.go", []byte("package rules"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := build(t.Context(), "rules.go", t.TempDir())
	if err == nil || !strings.Contains(err.Error(), "func main") {
		t.Errorf("got %v", err)
	}
}

func TestALossyLinkDelaysBytesAndKeepsThemAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game, socket := net.Pipe()
		page := overLink(socket, netsim.Options{Latency: 100 * time.Millisecond, Loss: 0.2}.Wrapper())
		sent := bytes.Repeat([]byte("0123456789"), 20_000)
		go func() {
			_, _ = game.Write(sent)
			game.Close()
		}()
		began := time.Now()
		got, err := io.ReadAll(page)
		if err != nil || !bytes.Equal(got, sent) || time.Since(began) < 100*time.Millisecond {
			t.Errorf("%d of %d bytes after %v: %v", len(got), len(sent), time.Since(began), err)
		}
	})
}
