package mapfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/draft"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

var zp2Keys = []string{"width", "height", "walls", "playerspawns", "zombiespawns", "gridtick"}

func readZP2(name string, text []byte) (*File, error) {
	m, err := gridmap.ParseJSON(name, text)
	if err != nil {
		return nil, err
	}
	file := &File{Map: m, Rule: "the list of walls"}
	if err := file.warnOfForeignWalls(text); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return file, nil
}

// warnOfForeignWalls catches another engine's JSON, in which the walls are rectangles or have another name.
func (f *File) warnOfForeignWalls(text []byte) error {
	type size struct{ W, H, Width, Height seen }
	var content struct{ Walls []size }
	err := source.JSON(text, &content)
	if err != nil || len(content.Walls) == 0 {
		return f.warnOfNoWalls(text)
	}
	if slices.ContainsFunc(content.Walls, func(s size) bool { return s != size{} }) {
		f.warn(`it was read as a ZP2 map, in which each of "walls" is one cell; their sizes were ignored`)
	}
	return nil
}

// warnOfNoWalls catches another engine's JSON, which passes for a ZP2 map if it has a width and a height.
func (f *File) warnOfNoWalls(text []byte) error {
	var keys map[string]seen
	if err := source.JSON(text, &keys); err != nil {
		return err
	}
	var ignored []string
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if strings.EqualFold(key, "walls") {
			return nil
		}
		if !slices.Contains(zp2Keys, strings.ToLower(key)) {
			ignored = append(ignored, source.Excerpt(key))
		}
	}
	if len(ignored) == 0 {
		f.warn(`it was read as a ZP2 map, but has no "walls"`)
	} else {
		f.warn(`it was read as a ZP2 map, but has no "walls"; these keys were ignored: %s`, draft.List(ignored))
	}
	return nil
}
