package main

import (
	"strings"
	"testing"
)

func TestPathCutsNoCorner(t *testing.T) {
	wantParts(t, output(t, "path", "-json", arena, "1", "1", "4", "2"), `{"length":5.41421356`, `"path":[{"x":1,"y":1},`)
	wantParts(t, output(t, "path", arena, "1", "1", "4.0", "2", "-four"), "length: 6\n", "(3,3) (4,3) (4,2)\n")
	wantParts(t, output(t, "path", "-json", arena, "1", "1", "1", "1"), `{"length":0,`)
}

const cases = "../../mapfile/testdata/cases/"

func TestPathGoesRoundASwampOnlyWithCost(t *testing.T) {
	wantParts(t, output(t, "path", "-four", cases+"swamp.tmx", "0", "1", "6", "1"), "length: 6\n")
	wantParts(t, output(t, "path", "-four", "-cost", "cost", cases+"swamp.tmx", "0", "1", "6", "1"), "length: 8\n")
}

func TestPathTakesASizeAndTheNearestCell(t *testing.T) {
	wantParts(t, output(t, "path", "-size", "2", cases+"swamp.tmx", "0", "0", "5", "0"), "length: 5\n")
	wantParts(t, output(t, "path", "-size", "2", "-nearest", cases+"swamp.tmx", "0", "0", "99", "1"), "length: 5\n", "(5,0)\n")
	wantParts(t, output(t, "path", "-nearest", cases+"bridge.tmx", "0", "1", "4", "1"), "(0,1) (1,1)\n")
	wantParts(t, output(t, "path", "-top", cases+"bridge.tmx", "0", "1", "4", "1"), "length: 4\n")
	wantParts(t, output(t, "info", "-json", "-also", "Desks", "-also", "desks", cases+"furniture.tmx"), `"walls":7`)
}

func TestPathNamesWhatIsWrongWithASize(t *testing.T) {
	for size, want := range map[string]struct {
		code    int
		message string
	}{
		"0":   {exitUsage, "-size is 0"},
		"-2":  {exitUsage, "-size is -2"},
		"1.5": {exitUsage, "-size is 1.5"},
		"2":   {exitFailure, "-size 2 through"},
		"3":   {exitFailure, "-size 3 does not fit"},
	} {
		var out strings.Builder
		code := run([]string{"path", "-top", "-size", size, cases + "bridge.tmx", "0", "0", "3", "0"}, &out, &out)
		if code != want.code {
			t.Errorf("-size %s exits with %d; want %d", size, code, want.code)
		}
		wantParts(t, out.String(), want.message)
	}
}
