package main

import (
	"fmt"
	"math"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/source"
	"github.com/gridtick/gridtick/gridmap/mapfile"
)

func (c *command) path(args []string) error {
	var opts gridmap.PathOptions
	asJSON := c.flags.Bool("json", false, "")
	c.flags.BoolVar(&opts.FourWay, "four", false, "")
	c.flags.BoolVar(&opts.Nearest, "nearest", false, "")
	size := c.flags.String("size", "1", "")
	args, err := c.parse(args, 5, 5, "FILE X1 Y1 X2 Y2")
	if err != nil {
		return err
	}
	opts.Size, err = wholeNumber("-size", *size, 1, gridmap.MaxSide)
	if err != nil {
		return err
	}
	from, to, err := parseEnds(args[1:])
	if err != nil {
		return err
	}
	file, err := mapfile.OpenPath(args[0], &c.options)
	if err != nil {
		return err
	}
	steps, length, ok := gridmap.NewPathfinder(file.Map, &opts).Find(gridmap.Point(from), gridmap.Point(to))
	if !ok {
		return fmt.Errorf("%s: no path: %s", args[0], whyNoPath(file.Map, from, to, opts.Size))
	}
	if *asJSON {
		return json.NewEncoder(c.stdout).Encode(struct {
			Length float64 `json:"length"`
			Path   []cell  `json:"path"`
		}{length, cellsOf(steps)})
	}
	_, err = fmt.Fprintf(c.stdout, "length: %.10g\npath:   %s\n", length, strings.Trim(fmt.Sprint(cellsOf(steps)), "[]"))
	return err
}

func whyNoPath(m *gridmap.Map, from, to cell, size int) string {
	body := gridmap.Body{Size: float64(size)}
	for _, end := range []cell{from, to} {
		switch {
		case !m.Contains(end.X, end.Y):
			return fmt.Sprintf("%v is outside the map, whose cells go from (0,0) to %v", end, cell{m.Width() - 1, m.Height() - 1})
		case m.Blocked(end.X, end.Y):
			return fmt.Sprintf("%v is a wall", end)
		case !body.Fits(m, float64(end.X)+body.Size/2, float64(end.Y)+body.Size/2):
			return fmt.Sprintf("a body of -size %d does not fit with its top left cell at %v", size, end)
		}
	}
	switch {
	case !gridmap.NewRegions(m).Connected(gridmap.Point(from), gridmap.Point(to)):
		return fmt.Sprintf("walls cut %v off from %v", to, from)
	case size > 1:
		return fmt.Sprintf("no way from %v to %v lets a body of -size %d through", from, to, size)
	}
	return fmt.Sprintf("one-way edges cut %v off from %v", to, from)
}

func parseEnds(args []string) (from, to cell, err error) {
	for i, into := range []*int{&from.X, &from.Y, &to.X, &to.Y} {
		name := [...]string{"X1", "Y1", "X2", "Y2"}[i]
		*into, err = wholeNumber(name, args[i], math.MinInt32, math.MaxInt32)
		if err != nil {
			return from, to, err
		}
	}
	return from, to, nil
}

func wholeNumber(name, text string, least, most int) (int, error) {
	var n source.Number
	err := n.UnmarshalText([]byte(text))
	if err != nil || strings.TrimSpace(text) == "" {
		return 0, usageError(fmt.Sprintf("%s is %q; it must be a whole number", name, text))
	}
	value, err := n.Int(name, least, most)
	if err != nil {
		return 0, usageError(err.Error())
	}
	return value, nil
}
