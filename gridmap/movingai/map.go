package movingai

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/draft"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

// Open reads the .map file called name from fsys. The cells @, O, T and W are
// walls; '.', G and S are floor. The map has no spawns. Every error starts with
// the file's name.
func Open(fsys fs.FS, name string) (*gridmap.Map, error) {
	text, err := source.Read(fsys, name)
	if err != nil {
		return nil, err
	}
	var p mapParser
	for number, line := range source.Lines(text) {
		if err := p.add(line); err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", name, number, err)
		}
	}
	if p.grid == nil {
		return nil, fmt.Errorf("%s: %w", name, errHeader)
	}
	if p.rows < p.grid.Height() {
		return nil, fmt.Errorf("%s: the file ends after %d of its %d rows; get a complete copy, or correct the height", name, p.rows, p.grid.Height())
	}
	return p.grid, nil
}

var errHeader = errors.New(`a Moving AI map starts with the lines "type octile", "height H", "width W" and "map"`)

type mapParser struct {
	width, height source.Number
	grid          *gridmap.Map // nil until the header has ended
	rows          int
}

func (p *mapParser) add(line []byte) error {
	if p.grid != nil {
		return p.addRow(line)
	}
	key, value, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(source.Excerpt(line)), "\t", " "), " ")
	switch key {
	case "type":
		value = strings.TrimSpace(value)
		if value != "octile" {
			return fmt.Errorf("the map's type is %q; only octile maps can be used", value)
		}
		return nil
	case "width":
		return p.width.UnmarshalText([]byte(value))
	case "height":
		return p.height.UnmarshalText([]byte(value))
	case "map":
		width, height, err := draft.Size(p.width, p.height)
		if err == nil {
			p.grid, err = gridmap.New(width, height)
		}
		return err
	}
	return fmt.Errorf("unexpected %q; %w", source.Excerpt(line), errHeader)
}

func (p *mapParser) addRow(row []byte) error {
	if p.rows == p.grid.Height() {
		return fmt.Errorf("there are more rows than the height of %d; remove them, or correct the height", p.rows)
	}
	for x, cell := range row {
		switch cell {
		case '.', 'G', 'S':
		case '@', 'O', 'T', 'W':
			p.grid.Set(x, p.rows, gridmap.Wall)
		default:
			symbol, _ := utf8.DecodeRune(row[x:])
			return fmt.Errorf("column %d: unknown cell %q; use . G S for open cells and @ O T W for blocked ones", x+1, symbol)
		}
	}
	if len(row) != p.grid.Width() {
		return fmt.Errorf("the row has %d cells but the width is %d; make them agree", len(row), p.grid.Width())
	}
	p.rows++
	return nil
}
