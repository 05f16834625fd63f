package store_test

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/room/store/storetest"
)

func openFolder(t *testing.T, dir string) *store.Folder {
	t.Helper()
	folder, err := store.OpenFolder(dir)
	must(t, err)
	t.Cleanup(func() { must(t, folder.Close()) })
	return folder
}

func TestAFolderKeepsTheContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return openFolder(t, filepath.Join(t.TempDir(), "new", "state")) })
}

func TestADeletedValueLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	folder := openFolder(t, dir)
	var version uint64
	for range 3 {
		var err error
		version, _, err = folder.Put(t.Context(), "rooms", "a", []byte("secret"), version)
		must(t, err)
	}
	_, err := folder.Delete(t.Context(), "rooms", "a", version)
	must(t, err)
	left, err := os.ReadDir(filepath.Join(dir, "rooms"))
	must(t, err)
	if len(left) > 0 {
		t.Errorf("the folder still has %v", left)
	}
}

func TestAFolderListsOnlyItsValues(t *testing.T) {
	dir := t.TempDir()
	must(t, os.MkdirAll(filepath.Join(dir, "rooms", "backup"), 0o700))
	for _, name := range []string{"a", ".DS_Store", "a.bak", "Thumbs.db"} {
		must(t, os.WriteFile(filepath.Join(dir, "rooms", name), nil, 0o600))
	}
	names, err := openFolder(t, dir).List(t.Context(), "rooms")
	must(t, err)
	if !slices.Equal(names, []string{"a"}) {
		t.Errorf("the names are %q", names)
	}
}

func TestAFailedWriteLeavesTheOldValue(t *testing.T) {
	dir := t.TempDir()
	folder := openFolder(t, dir)
	version, _, err := folder.Put(t.Context(), "rooms", "a", []byte("old"), 0)
	must(t, err)
	for i := range 8 {
		must(t, os.Mkdir(filepath.Join(dir, "rooms", fmt.Sprint(".spare-", i)), 0o700))
	}
	if _, ok, err := folder.Put(t.Context(), "rooms", "a", []byte("new"), version); ok || err == nil {
		t.Fatalf("a write that cannot work gave ok %v and the error %v", ok, err)
	}
	value, version, err := folder.Get(t.Context(), "rooms", "a")
	must(t, err)
	if string(value) != "old" {
		t.Errorf("the value is %q", value)
	}
	if _, ok, err := folder.Put(t.Context(), "rooms", "a", []byte("new"), version); !ok {
		t.Errorf("the next write failed: %v", err)
	}
}

func TestAClosedFolderWritesNothing(t *testing.T) {
	folder := openFolder(t, t.TempDir())
	must(t, folder.Close())
	if _, ok, err := folder.Put(t.Context(), "rooms", "a", nil, 0); ok || err == nil {
		t.Errorf("got ok %v and the error %v", ok, err)
	}
}

// nthValue has a length and a content that both depend on n, so a mix of two is none of them.
func nthValue(n int) []byte { return bytes.Repeat(fmt.Appendf(nil, "%d,", n), 5000-n%2*3000) }

// writeUntilKilled is the other process. It prints the number of each write that is durable.
func writeUntilKilled(t *testing.T, dir string) {
	folder := openFolder(t, dir)
	var version uint64
	for n := range 100_000 {
		var err error
		version, _, err = folder.Put(t.Context(), "rooms", "a", nthValue(n), version)
		must(t, err)
		fmt.Println(n)
	}
}

func TestASecondProcessIsRefusedUntilTheFirstIsKilledAndThenFindsAWholeValue(t *testing.T) {
	if dir := os.Getenv("WRITE_UNTIL_KILLED"); dir != "" {
		writeUntilKilled(t, dir)
		return
	}
	dir := t.TempDir()
	other := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	other.Env = append(os.Environ(), "WRITE_UNTIL_KILLED="+dir)
	output, err := other.StdoutPipe()
	must(t, err)
	must(t, other.Start())
	lines := bufio.NewScanner(output)
	written := 0
	for written < 20 && lines.Scan() {
		written++
	}

	_, err = store.OpenFolder(dir)
	if err == nil || !strings.Contains(err.Error(), "another process is using "+dir) {
		t.Errorf("the second process got %v", err)
	}

	must(t, other.Process.Kill())
	for lines.Scan() {
		written++
	}
	_ = other.Wait() // it was killed
	value, _, err := openFolder(t, dir).Get(t.Context(), "rooms", "a")
	must(t, err)
	if !bytes.Equal(value, nthValue(written-1)) && !bytes.Equal(value, nthValue(written)) {
		t.Errorf("after %d writes the value is %d bytes of %.20q", written, len(value), value)
	}
}
