package ldtk

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/art"
)

// maxParts bounds the tile layers for one of LDtk's, whose rules may give each tile a random nudge.
const maxParts = 32

// A stack sorts an LDtk layer's tiles into Tiled's layers. Those have one tile in a cell, and one
// opacity and offset for all, whereas LDtk piles tiles up and gives each its own.
type stack struct {
	artist
	parts  []*art.Layer
	depths map[gridmap.Point]int // the first part that is over every tile so far in a cell
}

// tileParts returns tile layers, and then an object layer if some tiles fit in none.
func (a artist) tileParts(l *layer) ([]*art.Layer, error) {
	tiles := slices.Concat(l.Auto, l.Tiles)
	if len(tiles) == 0 {
		return nil, nil
	}
	set := a.tileset(l)
	size := number(set.TileWidth)
	s := stack{artist: a, depths: map[gridmap.Point]int{}}
	loose := art.NewLayer(art.ObjectLayer, "loose")
	for _, t := range tiles {
		placed, err := s.place(t, set)
		if err != nil {
			return nil, err
		}
		if !placed {
			*loose.Objects = append(*loose.Objects, art.Object{
				GID: t.gid(set), X: float64(t.Pixel[0]), Y: float64(t.Pixel[1] + size),
				Width: float64(size), Height: float64(size), Visible: true, Opacity: opacity(t.Alpha),
			})
		}
	}
	if len(*loose.Objects) > 0 {
		return append(s.parts, loose), nil
	}
	return s.parts, nil
}

// place puts a tile in the lowest part that suits it and is over the tiles that it covers.
func (s *stack) place(t placedTile, set *art.Tileset) (placed bool, err error) {
	size := float64(s.cellSize)
	x, y := float64(t.Pixel[0])/size, float64(t.Pixel[1])/size
	cell := gridmap.PointAt(x+0.5, y+0.5)
	if float64(set.TileWidth) != size || cell.X < 0 || cell.Y < 0 || cell.X >= s.out.Width || cell.Y >= s.out.Height {
		return false, nil
	}
	first, last := gridmap.PointAt(x, y), gridmap.PointAt(math.Ceil(x), math.Ceil(y))
	covered := []gridmap.Point{first, {X: first.X, Y: last.Y}, {X: last.X, Y: first.Y}, last}
	depth := 0
	for _, under := range covered {
		depth = max(depth, s.depths[under])
	}
	nudgeX := float64(t.Pixel[0]) - float64(cell.X)*size
	nudgeY := float64(t.Pixel[1]) - float64(cell.Y)*size
	suits := func(part *art.Layer) bool {
		return part.Opacity == opacity(t.Alpha) && part.OffsetX == nudgeX && part.OffsetY == nudgeY
	}
	for depth < len(s.parts) && !suits(s.parts[depth]) {
		depth++
	}
	if depth == maxParts {
		return false, nil
	}
	if depth == len(s.parts) {
		part, err := s.out.NewTileLayer(fmt.Sprint(depth + 1))
		if err != nil {
			return false, err
		}
		part.Opacity = opacity(t.Alpha)
		part.OffsetX, part.OffsetY = nudgeX, nudgeY
		s.parts = append(s.parts, part)
	}
	s.parts[depth].Set(cell.X, cell.Y, t.gid(set))
	for _, under := range covered {
		s.depths[under] = depth + 1
	}
	return true, nil
}
