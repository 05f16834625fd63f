package main

import (
	"os"
	"testing"
	"testing/fstest"
)

func TestCodeForOneSystemFailsOnAnother(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"go.mod":        {Data: []byte("module example.com/game\n")},
		"game.go":       {Data: []byte("package game\nfunc Play() { poll() }\n")},
		"poll_linux.go": {Data: []byte("package game\nfunc poll() {}\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	for system, compiles := range map[string]bool{"linux": true, "windows": false} {
		t.Setenv("GOOS", system)
		err := check(dir, "./...")
		if (err == nil) != compiles {
			t.Errorf("on %s: %v", system, err)
		}
	}
}
