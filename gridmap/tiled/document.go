package tiled

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gridtick/gridtick/gridmap/internal/draft"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

// The types with tags mirror Tiled's files. One set serves TMX and JSON, so the
// two cannot come to be read differently.

type number = source.Number

type document struct {
	XMLName     xml.Name   `json:"-"`
	Type        string     `json:"type" xml:"-"`
	Orientation string     `json:"orientation" xml:"orientation,attr"`
	Width       number     `json:"width" xml:"width,attr"`
	Height      number     `json:"height" xml:"height,attr"`
	TileWidth   number     `json:"tilewidth" xml:"tilewidth,attr"`
	TileHeight  number     `json:"tileheight" xml:"tileheight,attr"`
	Infinite    boolean    `json:"infinite" xml:"infinite,attr"`
	RenderOrder loose      `json:"renderorder" xml:"renderorder,attr"`
	Background  loose      `json:"backgroundcolor" xml:"backgroundcolor,attr"`
	Properties  properties `json:"properties" xml:"properties"`
	Tilesets    []*tileset `json:"tilesets" xml:"tileset"`
	Layers      []*layer   `json:"layers" xml:",any"`
}

// boolean is true or 1, quoted or not.
type boolean bool

func (b *boolean) UnmarshalText(text []byte) error {
	*b = boolean(draft.IsTrue(string(text)))
	return nil
}

func (b *boolean) UnmarshalJSON(text []byte) error { return b.UnmarshalText(bytes.Trim(text, `"`)) }

// decode reads XML or JSON, whichever text is: Tiled lets a map of one kind use
// tilesets and templates of the other.
func decode(text []byte, into any) error {
	if source.First(text) != '<' {
		return source.JSON(text, into)
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	// The text is UTF-8 by now, whatever its declaration says.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	err := decoder.Decode(into)
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return fmt.Errorf("line %d: invalid XML: %s; mend it there, or save the file again in Tiled", syntax.Line, syntax.Msg)
	}
	line, _ := decoder.InputPos()
	return fmt.Errorf("line %d: %w", line, err)
}

// keyword evens out the spelling of one of the format's fixed words.
func keyword(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

// checkKind refuses a file that says it is something else than want.
func checkKind(element xml.Name, jsonType, want string) error {
	kind := keyword(element.Local + jsonType)
	switch kind {
	case want, "":
		return nil
	case "tileset", "template", "world":
		if want == "map" {
			return fmt.Errorf("this is a Tiled %s, not a map; open a map that goes with it", kind)
		}
	}
	return fmt.Errorf("this is not a Tiled %s: it says it is %q", want, source.Excerpt(kind))
}

func (d *document) check() error {
	if err := checkKind(d.XMLName, d.Type, "map"); err != nil {
		return err
	}
	d.Orientation = keyword(d.Orientation)
	switch d.Orientation {
	case "orthogonal", "isometric", "":
		return nil
	}
	return fmt.Errorf("the map's orientation is %q, which is not a square grid; only orthogonal and isometric maps can be used", source.Excerpt(d.Orientation))
}

func (d *document) isometric() bool { return d.Orientation == "isometric" }

// cellSize returns the pixels that one cell spans in the coordinates of objects.
func (d *document) cellSize() (width, height float64, err error) {
	if d.TileWidth < 1 || d.TileHeight < 1 {
		return 0, 0, fmt.Errorf("the map's tiles are %vx%v pixels; set tilewidth and tileheight to 1 or more", d.TileWidth, d.TileHeight)
	}
	if d.isometric() {
		return float64(d.TileHeight), float64(d.TileHeight), nil
	}
	return float64(d.TileWidth), float64(d.TileHeight), nil
}
