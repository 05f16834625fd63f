package game

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A line of code has something else than a comment on it.
var lineOfCode = regexp.MustCompile(`(?m)^[ \t]*([^\s/*]|//go:|/\*.*\*/ *\S|\*\S*[^/\s])`)

// The test is in this package so that it runs without compiling SQLite.
func TestTheWholeGameIsShort(t *testing.T) {
	for _, part := range []struct {
		patterns []string
		limit    int
	}{
		{[]string{"*.go", "../../*.go"}, 450},
		{[]string{"../../web/*"}, 350},
	} {
		var source []byte
		for _, pattern := range part.patterns {
			for _, file := range must(filepath.Glob(pattern)) {
				if !strings.HasSuffix(file, "_test.go") {
					source = append(source, must(os.ReadFile(file))...)
				}
			}
		}
		lines := len(lineOfCode.FindAll(source, -1))
		t.Logf("%s: %d lines", part.patterns, lines)
		if lines == 0 || lines > part.limit {
			t.Errorf("%s has %d lines of code, want 1 to %d", part.patterns, lines, part.limit)
		}
	}
}
