package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridtick/gridtick/examples/bomber/internal/rules"
	"go.uber.org/goleak"
)

// asProgram makes the test binary the game itself, for tests of how it ends.
const asProgram = "BOMBER_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	goleak.VerifyTestMain(m)
}

func writeMap(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my map.txt")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBadFlagsAndMapsGetASentence(t *testing.T) {
	for want, args := range map[string][]string{
		"-lag must not be negative":    {"-lag", "-1s"},
		"-udp: webtransport":           {"-udp", "no port"},
		"-bots must not be negative":   {"-bots", "-1"},
		`invalid value "many"`:         {"-bots", "many"},
		`unexpected "arena.txt"`:       {"arena.txt"},
		"no-such-map.txt":              {"-map", "no-such-map.txt"},
		"-state: ":                     {"-state", writeMap(t, "a file, and no folder")},
		"is empty":                     {"-map", writeMap(t, "")},
		"line 2 has 2 cells":           {"-map", writeMap(t, "P.P\n..\n")},
		"line 1, column 2":             {"-map", writeMap(t, "PxP\n###\n")},
		"has no place for two players": {"-map", writeMap(t, "###\n4P4\n###\n")},
		"a side may have 100 cells":    {"-map", writeMap(t, "PP"+strings.Repeat(".", 99))},
	} {
		// With an address that cannot be listened on, a mistake that gets through still ends the program.
		program := exec.Command(os.Args[0], append([]string{"-addr", "127.0.0.1:-1"}, args...)...)
		program.Env = append(os.Environ(), asProgram+"=1")
		output, err := program.CombinedOutput()
		if err == nil || !strings.Contains(string(output), want) || strings.Contains(string(output), "panic:") {
			t.Errorf("%q: want %q, got %v and:\n%s", args, want, err, output)
		}
	}
}

func TestAMapAsNotepadSavesItOpensWithSolidCrates(t *testing.T) {
	level := mustOpenLevel(writeMap(t, "\ufeff#####\r\n#P4P#\r\n#####\r\n\r\n"))
	if level.Height() != 3 || level.At(2, 1) != rules.Crate || !level.Blocked(2, 1) {
		t.Errorf("the level is\n%s", level)
	}
}
