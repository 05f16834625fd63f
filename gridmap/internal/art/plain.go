package art

import (
	"fmt"
	"math"
	"slices"
)

const plainName = "plain squares"

// plainSheet is a floor tile and a wall tile. Its arguments are the sheet's size and a tile's outline.
const plainSheet = `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 32 16" preserveAspectRatio="none">` +
	`<g stroke="#0002" stroke-width=".5"><path fill="#b9c4ad" d="M0 0%[3]s"/><path fill="#4b5563" d="M16 0%[3]s"/></g></svg>`

// replaceMissing takes out the tiles that have no picture, on which Phaser would stop. If any of them
// would have been seen, or nothing is, it shows the grid as plain squares, so that the map can be played.
func (b *Builder) replaceMissing() error {
	var drawn, missing int
	var bareWalls []*uint32
	count := func(gid uint32, shown bool) (found bool) {
		found = b.has(gid)
		if shown && found {
			drawn++
		} else if shown {
			missing++
		}
		return found
	}
	eachLayer(b.Layers, true, func(l *Layer, shown bool) {
		if shown && l.Image != "" {
			drawn++
		}
		for i, gid := range l.Data {
			if gid == 0 || count(gid, shown) {
				continue
			}
			l.Data[i] = 0
			if !l.Above && b.grid.Blocked(i%l.Width, i/l.Width) {
				bareWalls = append(bareWalls, &l.Data[i])
			}
		}
		for i, o := range l.objects() {
			if o.GID != 0 && !count(o.GID, shown && o.Visible) {
				l.objects()[i].GID = 0
				l.objects()[i].Y -= o.Height // a rectangle's position is its top
			}
		}
	})
	if drawn > 0 && missing == 0 {
		return nil
	}
	if missing > 0 {
		b.Warn("%d tiles have no image, so plain squares are drawn", missing)
	}
	floor := b.addPlainTileset()
	for _, cell := range bareWalls {
		*cell = floor + 1
	}
	return b.addPlainLayer(floor)
}

// addPlainTileset returns the id of the floor. The wall's is the next.
func (b *Builder) addPlainTileset() uint32 {
	width := int(math.Min(b.TileWidth, maxImageSide))
	height := int(math.Min(b.TileHeight, maxImageSide))
	outline := "h16v16h-16z"
	if b.Orientation == "isometric" {
		outline = "m8 0l8 8l-8 8l-8-8z"
	}
	image := b.addFile("plain", ".svg", fmt.Appendf(nil, plainSheet, 2*width, height, outline))
	first := b.NextGID()
	b.AddTileset(&Tileset{Picture: Picture{image, 2 * width, height}, FirstGID: first, Name: plainName, TileWidth: width, TileHeight: height})
	return first
}

func (b *Builder) addPlainLayer(floor uint32) error {
	l, err := b.NewTileLayer(plainName)
	if err != nil {
		return err
	}
	for i := range l.Data {
		l.Data[i] = floor
		if b.grid.Blocked(i%l.Width, i/l.Width) {
			l.Data[i] = floor + 1
		}
	}
	b.Layers = slices.Insert(b.Layers, 0, l)
	return nil
}
