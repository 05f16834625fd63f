package ldtk

import (
	"errors"
	"fmt"
	"math"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/gridmap/internal/draft"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

const maxValue = math.MaxInt32

type layer struct {
	Name     string          `json:"__identifier"`
	Type     string          `json:"__type"`
	Width    number          `json:"__cWid"`
	Height   number          `json:"__cHei"`
	GridSize number          `json:"__gridSize"`
	OffsetX  number          `json:"__pxTotalOffsetX"`
	OffsetY  number          `json:"__pxTotalOffsetY"`
	CSV      json.RawMessage `json:"intGridCsv"`
	Sparse   []sparseCell    `json:"intGrid"` // before LDtk 0.8
	Tiles    []placedTile    `json:"gridTiles"`
	Auto     []placedTile    `json:"autoLayerTiles"`
	Entities []entity        `json:"entityInstances"`

	Opacity     *number `json:"__opacity"`
	Visible     *bool   `json:"visible"`
	TilesetUID  number  `json:"__tilesetDefUid"`
	TilesetPath string  `json:"__tilesetRelPath"`

	width, height int
	valueNames    map[uint32]valueName
}

type sparseCell struct {
	Index number `json:"coordId"`
	Value number `json:"v"` // counted from 0
}

type placedTile struct {
	Pixel  [2]number `json:"px"`
	Source [2]number `json:"src"`
	Flips  number    `json:"f"`
	Alpha  *number   `json:"a"`
}

func (l *layer) isIntGrid() bool { return draft.SameName(l.Type, "IntGrid") }

func (l *layer) check() (err error) {
	if _, err := l.GridSize.Int("the grid size", 1, draft.MaxOffset); err != nil {
		return err
	}
	if math.Abs(float64(l.OffsetX))+math.Abs(float64(l.OffsetY)) > draft.MaxOffset {
		return errors.New("its offset is out of range")
	}
	l.width, l.height, err = draft.Size(l.Width, l.Height)
	return err
}

// eachCell visits the cells that are not empty. In a layer of tiles each has the value 1.
func (l *layer) eachCell(visit func(x, y int, value uint32)) error {
	if !l.isIntGrid() {
		l.eachTile(visit)
		return nil
	}
	items, isList := source.Items(l.CSV)
	if isList && (source.First(items) != 0 || l.Sparse == nil) {
		return source.EachValue(items, l.width, l.height, visit)
	}
	if l.Sparse == nil {
		return errors.New("it has no list of cells (intGridCsv); save the project again in LDtk")
	}
	for i, cell := range l.Sparse {
		index, err := cell.Index.Int("coordId", 0, l.width*l.height-1)
		if err != nil {
			return fmt.Errorf("intGrid[%d]: %w", i, err)
		}
		value, err := cell.Value.Int("v", -1, maxValue-1)
		if err != nil {
			return fmt.Errorf("intGrid[%d]: %w", i, err)
		}
		if value >= 0 {
			visit(index%l.width, index/l.width, uint32(value+1))
		}
	}
	return nil
}

func (l *layer) eachTile(visit func(x, y int, value uint32)) {
	for _, tiles := range [][]placedTile{l.Tiles, l.Auto} {
		for _, t := range tiles {
			// Auto-layer rules may nudge a tile by a few pixels.
			x, y := math.Round(float64(t.Pixel[0]/l.GridSize)), math.Round(float64(t.Pixel[1]/l.GridSize))
			if x >= 0 && y >= 0 && x < float64(l.width) && y < float64(l.height) {
				visit(int(x), int(y), 1)
			}
		}
	}
}

// toCells converts a position in the layer's pixels to cells of the given size.
func (l *layer) toCells(x, y, cellSize number) draft.Vec {
	return draft.Vec{X: float64((x + l.OffsetX) / cellSize), Y: float64((y + l.OffsetY) / cellSize)}
}

// eachMapCell visits the map's cells under one of the layer's, which may be larger.
func (l *layer) eachMapCell(d *draft.Draft, x, y int, cellSize number, visit func(x, y int)) {
	lo := l.toCells(number(x)*l.GridSize, number(y)*l.GridSize, cellSize)
	if l.GridSize == cellSize {
		visit(int(math.Ceil(lo.X-0.5)), int(math.Ceil(lo.Y-0.5)))
		return
	}
	hi := l.toCells(number(x+1)*l.GridSize, number(y+1)*l.GridSize, cellSize)
	d.Block(lo, hi, visit)
}

func namesOf(layers []*layer) []string {
	names := make([]string, len(layers))
	for i, l := range layers {
		names[i] = l.Name
	}
	return names
}
