package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNewFindsItsCloneFromAnywhere(t *testing.T) {
	clone, _ := filepath.Abs("../../..")
	t.Chdir(t.TempDir())
	if _, _, err := command(t.Context(), "new", "My Game!", "-install=false"); err != nil {
		t.Fatal(err)
	}
	goMod, _ := os.ReadFile("My Game!/go.mod")
	if !strings.HasPrefix(string(goMod), "module example.com/my-game\n") || !strings.Contains(string(goMod), filepath.ToSlash(clone)) {
		t.Errorf("go.mod is\n%s", goMod)
	}
}

func TestNewWritesNothingIfAFileIsInItsWay(t *testing.T) {
	for _, name := range []string{"go.sum", "main.go", "web", "package-lock.json"} {
		dir := t.TempDir()
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte("mine"), 0o600); err != nil {
			t.Fatal(err)
		}
		_, _, err := command(t.Context(), "new", "-phaser", "-install=false", dir)
		kept, _ := os.ReadFile(path)
		entries, _ := os.ReadDir(dir)
		if err == nil || string(kept) != "mine" || len(entries) != 1 {
			t.Errorf("with %s: %v, and the folder has %v", name, err, entries)
		}
	}
}
