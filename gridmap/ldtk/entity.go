package ldtk

import (
	"cmp"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/draft"
)

type entity struct {
	Identifier string    `json:"__identifier"`
	IID        string    `json:"iid"`
	Grid       [2]number `json:"__grid"`
	Pivot      [2]number `json:"__pivot"`
	Pixel      [2]number `json:"px"`
	Width      number    `json:"width"`
	Height     number    `json:"height"`
	Fields     []field   `json:"fieldInstances"`
}

// box returns the entity's corners. Old files give no size, only a cell.
func (e *entity) box(l *layer, cellSize number) (lo, hi draft.Vec) {
	x, y := e.Pixel[0]-e.Pivot[0]*e.Width, e.Pixel[1]-e.Pivot[1]*e.Height
	width, height := e.Width, e.Height
	if width <= 0 || height <= 0 {
		x, y = e.Grid[0]*l.GridSize, e.Grid[1]*l.GridSize
		width, height = l.GridSize, l.GridSize
	}
	return l.toCells(x, y, cellSize), l.toCells(x+width, y+height, cellSize)
}

func (e *entity) corners(l *layer, cellSize number) []draft.Vec {
	lo, hi := e.box(l, cellSize)
	return []draft.Vec{lo, {X: hi.X, Y: lo.Y}, hi, {X: lo.X, Y: hi.Y}}
}

func (e *entity) addTo(d *draft.Draft, l *layer, cellSize number) {
	// The pivot's pixel is often on the edge of the next cell, under the entity's feet.
	at := l.toCells((e.Grid[0]+0.5)*l.GridSize, (e.Grid[1]+0.5)*l.GridSize, cellSize)
	d.Spawn(draft.RoleOf(e.Identifier, ""), e.Identifier, at.X, at.Y)
	d.Mark(e.marker(l, cellSize))
}

func (e *entity) marker(l *layer, cellSize number) gridmap.Marker {
	properties := propertiesOf(e.Fields)
	if _, taken := properties["iid"]; !taken && e.IID != "" {
		properties["iid"] = e.IID // what other entities' reference fields point at
	}
	lo, hi := e.box(l, cellSize)
	return gridmap.Marker{
		Name: cmp.Or(properties["name"], properties["Name"], e.Identifier), Type: e.Identifier, Properties: properties,
		X: lo.X, Y: lo.Y, Width: hi.X - lo.X, Height: hi.Y - lo.Y,
	}
}
