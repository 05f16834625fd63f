//go:build linux

package bench

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestTheTableHasMediansAndSpreadAndNoEmptyColumn(t *testing.T) {
	results := []series{
		{"odd", []sample{{CPU: 30}, {CPU: 10}, {CPU: 12.345}}},
		{"even", []sample{{CPU: 100, Overruns: 1}, {CPU: 201, Overruns: 2}}},
	}
	var table strings.Builder
	printTable(&table, results)
	want := "|  | µs per player-tick | % overrun |\n| --- | --- | --- |\n| odd | 12.3 (10–30) | 0 |\n| even | 150 (100–201) | 1.5 (1–2) |\n\n"
	if table.String() != want {
		t.Errorf("got\n%s", &table)
	}
}

func TestUsageIsReadPastANameWithSpaces(t *testing.T) {
	u := parseStat("7 (a (b) c) S 1 7 7 0 -1 0 0 0 0 0 120 30 5 5 20 0 9 0 1 999 256 0", time.Time{})
	if u.cpu != 1500*time.Millisecond || u.resident != float64(os.Getpagesize()/4) {
		t.Errorf("got %+v", u)
	}
}

func TestTheWorldHasItsSpawnsInsideABorder(t *testing.T) {
	rows := worldRows(16, 40)
	if all := strings.Join(rows, ""); strings.Count(all, "P") != 40 || strings.Count(all, "#") != 60+4*3 {
		t.Errorf("got\n%s", strings.Join(rows, "\n"))
	}
}
