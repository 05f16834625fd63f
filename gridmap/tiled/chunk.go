package tiled

import (
	"bytes"
	"encoding/xml"
	"slices"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/gridmap/internal/draft"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

// chunk is a rectangle of tiles. A layer of a finite map is one chunk.
type chunk struct {
	X      number   `json:"x"`
	Y      number   `json:"y"`
	Width  number   `json:"width"`
	Height number   `json:"height"`
	Data   tileData `json:"data"`

	x, y, width, height int
}

func (c *chunk) check() (err error) {
	c.x, err = c.X.Int("a chunk's x", -draft.MaxOffset, draft.MaxOffset)
	if err != nil {
		return err
	}
	c.y, err = c.Y.Int("a chunk's y", -draft.MaxOffset, draft.MaxOffset)
	if err != nil {
		return err
	}
	c.width, c.height, err = draft.Size(c.Width, c.Height)
	return err
}

// tileData is tiles as the file spells them. They are parsed only after the
// declared sizes have been checked.
type tileData struct {
	text []byte
	list bool // numbers, whatever the layer's encoding says

	// In TMX these belong to <data>; in JSON, to the layer.
	encoding, compression string
	chunks                []*chunk
}

func (d *tileData) UnmarshalJSON(text []byte) error {
	if items, ok := source.Items(text); ok {
		d.text = bytes.Clone(items)
		d.list = true
		return nil
	}
	var encoded string
	if json.Unmarshal(text, &encoded) != nil {
		return &source.ValueError{Value: string(text), Want: "a list of tiles or a base64 string"}
	}
	d.text = []byte(encoded)
	return nil
}

func (d *tileData) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	d.encoding = attribute(start, "encoding")
	d.compression = attribute(start, "compression")
	return d.readXML(decoder, true)
}

func (d *tileData) readXML(decoder *xml.Decoder, mayHaveChunks bool) error {
	for {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.EndElement:
			return nil
		case xml.CharData:
			if !d.list && d.chunks == nil {
				d.text = append(d.text, token...)
			}
		case xml.StartElement:
			if token.Name.Local == "chunk" && mayHaveChunks {
				err = d.addChunk(decoder, token)
			} else {
				d.addTile(token)
				err = decoder.Skip()
			}
			if err != nil {
				return err
			}
		}
	}
}

// addTile turns <tile> elements into a list, so that one parser reads both.
func (d *tileData) addTile(element xml.StartElement) {
	if element.Name.Local != "tile" {
		return
	}
	gid := attribute(element, "gid")
	if gid == "" {
		gid = "0"
	}
	d.text = append(d.text, gid...)
	d.text = append(d.text, ',')
	d.list = true
}

func (d *tileData) addChunk(decoder *xml.Decoder, start xml.StartElement) error {
	c := new(chunk)
	for i, field := range []*number{&c.X, &c.Y, &c.Width, &c.Height} {
		name := [...]string{"x", "y", "width", "height"}[i]
		if err := field.UnmarshalText([]byte(attribute(start, name))); err != nil {
			return err
		}
	}
	d.chunks = append(d.chunks, c)
	return c.Data.readXML(decoder, false)
}

func (d *tileData) withoutSpace() []byte {
	d.text = slices.DeleteFunc(d.text, func(c byte) bool { return c <= ' ' })
	return d.text
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}
