//go:build linux

package bench

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// series is the repeated measurements of one entrant.
type series struct {
	name    string
	samples []sample
}

type column struct {
	title  string
	of     func(sample) float64
	spread bool // show the lowest and highest too
}

var (
	cpu      = column{"µs per player-tick", func(s sample) float64 { return s.CPU }, true}
	core     = column{"% of a core", func(s sample) float64 { return s.Core }, false}
	tick     = column{"tick, ms", func(s sample) float64 { return s.Tick }, true}
	memory   = column{"KiB per player", func(s sample) float64 { return s.Memory }, true}
	ackP50   = column{"ack p50, ms", func(s sample) float64 { return s.AckP50 }, false}
	ackP99   = column{"ack p99, ms", func(s sample) float64 { return s.AckP99 }, false}
	stale    = column{"% stale", func(s sample) float64 { return s.StalePercent }, true}
	laneWait = column{"last lane opened, s", func(s sample) float64 { return s.LaneSeconds }, false}
	overruns = column{"% overrun", func(s sample) float64 { return s.Overruns }, true}

	columns = []column{
		cpu, core, tick, memory, ackP50, ackP99, overruns, stale,
		{"lanes", func(s sample) float64 { return float64(s.Lanes) }, false}, laneWait,
		{"B down", func(s sample) float64 { return s.DownBytesPerTick }, false},
		{"B up", func(s sample) float64 { return s.UpBytesPerTick }, false},
		{"in view", func(s sample) float64 { return s.InView }, false},
		{"inputs/s", func(s sample) float64 { return s.InputsPerSecond }, false},
	}
)

func (s series) sorted(c column) []float64 {
	values := make([]float64, len(s.samples))
	for i, one := range s.samples {
		values[i] = c.of(one)
	}
	slices.Sort(values)
	return values
}

func (s series) median(c column) float64 {
	v := s.sorted(c)
	return (v[(len(v)-1)/2] + v[len(v)/2]) / 2
}

func (s series) cell(c column) string {
	text := number(s.median(c))
	if v := s.sorted(c); c.spread && v[0] != v[len(v)-1] {
		text += fmt.Sprintf(" (%s–%s)", number(v[0]), number(v[len(v)-1]))
	}
	return text
}

func number(v float64) string {
	if v >= 100 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 3, 64)
}

// printTable writes Markdown, without the columns that are zero throughout.
func printTable(w io.Writer, results []series) {
	rows := make([][]string, 2+len(results))
	rows[0], rows[1] = []string{""}, []string{"---"}
	for i, s := range results {
		rows[2+i] = []string{s.name}
	}
	for _, c := range columns {
		if slices.ContainsFunc(results, func(s series) bool { return s.median(c) != 0 }) {
			rows[0], rows[1] = append(rows[0], c.title), append(rows[1], "---")
			for i, s := range results {
				rows[2+i] = append(rows[2+i], s.cell(c))
			}
		}
	}
	for _, row := range rows {
		fmt.Fprintf(w, "| %s |\n", strings.Join(row, " | "))
	}
	fmt.Fprintln(w)
}

func atLeast(what string, value, target float64) {
	verdict(what, value, "at least", target, value >= target)
}
func atMost(what string, value, target float64) {
	verdict(what, value, "at most", target, value <= target)
}

func verdict(what string, value float64, bound string, target float64, met bool) {
	word := "MISSED"
	if met {
		word = "met"
	}
	fmt.Printf("- %s: %s (%s %s: %s)\n", what, number(value), bound, number(target), word)
}
