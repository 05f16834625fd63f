package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var blankOrComment = regexp.MustCompile(`^\s*(//( .*)?|/\*\*? .* \*/|<!--.*-->)?\s*$`)

func TestTheWholeGameIsShort(t *testing.T) {
	for patterns, limit := range map[string]int{"*.go */*.go */*/*.go": 450, "web/*": 350} {
		total := 0
		for pattern := range strings.FieldsSeq(patterns) {
			files, _ := filepath.Glob(pattern) // fails only for a bad pattern
			for _, file := range files {
				total += linesOfCode(t, file)
			}
		}
		t.Logf("%s: %d lines", patterns, total)
		if total == 0 || total > limit {
			t.Errorf("%s has %d lines of code, want 1 to %d", patterns, total, limit)
		}
	}
}

func linesOfCode(t *testing.T, file string) (count int) {
	t.Helper()
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(source)) {
		if !blankOrComment.MatchString(line) && !strings.HasSuffix(file, "_test.go") {
			count++
		}
	}
	return count
}
