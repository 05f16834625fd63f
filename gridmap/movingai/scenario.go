package movingai

import (
	"cmp"
	"fmt"
	"io/fs"
	"math"
	"strings"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

// Scenario is one path to find, and its published length.
type Scenario struct {
	Bucket        int    // scenarios of about one length share a bucket
	Map           string // the map's file as the scenario names it, with forward slashes
	Width, Height int    // of the map that the scenario was made for
	Start, Goal   gridmap.Point
	// Length is that of the shortest path in eight directions, where a diagonal
	// step costs √2 and needs both cells beside it open.
	Length float64
}

// OpenScenarios reads the .scen file called name from fsys. Columns are
// separated by tabs or spaces. Every error starts with the file's name.
func OpenScenarios(fsys fs.FS, name string) ([]Scenario, error) {
	text, err := source.Read(fsys, name)
	if err != nil {
		return nil, err
	}
	var scenarios []Scenario
	for number, line := range source.Lines(text) {
		fields := strings.Fields(string(line))
		if len(fields) == 2 && strings.EqualFold(fields[0], "version") {
			if source.PlainNumber(fields[1]) != "1" {
				return nil, fmt.Errorf("%s: line %d: version %q is not known; only version 1 can be read", name, number, source.Excerpt(fields[1]))
			}
			continue
		}
		scenario, err := parseScenario(fields)
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", name, number, err)
		}
		scenarios = append(scenarios, scenario)
	}
	return scenarios, nil
}

func parseScenario(fields []string) (Scenario, error) {
	if len(fields) < 9 {
		return Scenario{}, fmt.Errorf("it has %d columns; a scenario has 9: bucket, map, width, height, start x and y, goal x and y, length", len(fields))
	}
	var firstErr error
	parse := func(text string) (n source.Number) {
		firstErr = cmp.Or(firstErr, n.UnmarshalText([]byte(text)))
		return n
	}
	whole := func(text, what string, lo, hi int) int {
		value, err := parse(text).Int(what, lo, hi)
		firstErr = cmp.Or(firstErr, err)
		return value
	}
	// The map's name may have spaces in it, so the numbers are counted from the end.
	name := strings.Join(fields[1:len(fields)-7], " ")
	numbers := fields[len(fields)-7:]
	s := Scenario{
		Bucket: whole(fields[0], "the bucket", 0, math.MaxInt32),
		Map:    strings.ReplaceAll(name, `\`, "/"),
		Width:  whole(numbers[0], "the width", 1, gridmap.MaxSide),
		Height: whole(numbers[1], "the height", 1, gridmap.MaxSide),
	}
	s.Start = gridmap.Point{X: whole(numbers[2], "the start's x", 0, s.Width-1), Y: whole(numbers[3], "the start's y", 0, s.Height-1)}
	s.Goal = gridmap.Point{X: whole(numbers[4], "the goal's x", 0, s.Width-1), Y: whole(numbers[5], "the goal's y", 0, s.Height-1)}
	s.Length = float64(parse(numbers[6]))
	return s, firstErr
}
