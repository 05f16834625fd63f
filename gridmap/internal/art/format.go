package art

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/gridtick/gridtick/gridmap"
)

// The types with tags are the part of Tiled's JSON format that is written. Phaser has no
// default for a layer's x, y, opacity and visible, so those are never left out.

// The bits of a global tile id, or gid.
const (
	FlipX        = 1 << 31
	FlipY        = 1 << 30
	flipDiagonal = 1 << 29
	idMask       = 1<<28 - 1
)

// The types of layer.
const (
	TileLayer   = "tilelayer"
	ObjectLayer = "objectgroup"
	ImageLayer  = "imagelayer"
	Group       = "group"
)

// Map is the whole file. [New] fills in what an importer need not.
type Map struct {
	Type        string     `json:"type"`
	Version     string     `json:"version"`
	Orientation string     `json:"orientation"`
	RenderOrder string     `json:"renderorder"`
	Infinite    bool       `json:"infinite"`
	Width       int        `json:"width"`
	Height      int        `json:"height"`
	TileWidth   float64    `json:"tilewidth"`
	TileHeight  float64    `json:"tileheight"`
	Background  string     `json:"backgroundcolor,omitempty"`
	Tilesets    []*Tileset `json:"tilesets"`
	Layers      []*Layer   `json:"layers"`
	// Markers is no part of Tiled's format. It has the public markers in cells, as the server has them.
	Markers []gridmap.Marker `json:"markers"`
}

// Layer is a layer of any type.
type Layer struct {
	ID         int        `json:"id"`
	Type       string     `json:"type"`
	Name       string     `json:"name"`
	Class      string     `json:"class,omitempty"`
	X          int        `json:"x"`
	Y          int        `json:"y"`
	OffsetX    float64    `json:"offsetx,omitempty"`
	OffsetY    float64    `json:"offsety,omitempty"`
	Opacity    float64    `json:"opacity"`
	Visible    bool       `json:"visible"`
	Tint       string     `json:"tintcolor,omitempty"`
	Properties []Property `json:"properties,omitempty"`

	Width   int       `json:"width,omitempty"`
	Height  int       `json:"height,omitempty"`
	Data    []uint32  `json:"data,omitempty"`
	Objects *[]Object `json:"objects,omitempty"` // pointers, since an empty list must be written
	Layers  *[]*Layer `json:"layers,omitempty"`
	Image   string    `json:"image,omitempty"`

	// Above is true for a layer that is drawn over the players. It is written as a property.
	Above bool `json:"-"`
}

// Object is a marker or a picture, in pixels. A picture's position is its bottom left corner.
type Object struct {
	ID         int        `json:"id"`
	Name       string     `json:"name"`
	Type       string     `json:"type"`
	X          float64    `json:"x"`
	Y          float64    `json:"y"`
	Width      float64    `json:"width"`
	Height     float64    `json:"height"`
	Rotation   float64    `json:"rotation"`
	Visible    bool       `json:"visible"`
	Opacity    float64    `json:"opacity"`
	GID        uint32     `json:"gid,omitempty"`
	Point      bool       `json:"point,omitempty"`
	Ellipse    bool       `json:"ellipse,omitempty"`
	Polygon    []Point    `json:"polygon,omitempty"`
	Polyline   []Point    `json:"polyline,omitempty"`
	Properties []Property `json:"properties,omitempty"`
}

// Point is in pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Picture is an image file and its size.
type Picture struct {
	Image  string `json:"image,omitempty"`
	Width  int    `json:"imagewidth,omitempty"`
	Height int    `json:"imageheight,omitempty"`
}

// Tileset is a sheet of tiles or, if it has no picture, a collection of tiles that each have one.
type Tileset struct {
	Picture
	FirstGID   uint32 `json:"firstgid"`
	Name       string `json:"name"`
	TileWidth  int    `json:"tilewidth"`
	TileHeight int    `json:"tileheight"`
	Margin     int    `json:"margin"`
	Spacing    int    `json:"spacing"`
	Columns    int    `json:"columns"`
	Count      int    `json:"tilecount"`
	Offset     Point  `json:"tileoffset"`
	Tiles      []Tile `json:"tiles,omitempty"`

	pictured map[uint32]bool // the ids in a collection
}

// Tile is what a tileset says of one of its tiles.
type Tile struct {
	Picture
	ID         uint32     `json:"id"`
	Type       string     `json:"type,omitempty"`
	Animation  []Frame    `json:"animation,omitempty"`
	Properties []Property `json:"properties,omitempty"`

	// The part of its own picture that it shows. Default: all.
	X          float64 `json:"x,omitempty"`
	Y          float64 `json:"y,omitempty"`
	PartWidth  float64 `json:"width,omitempty"`
	PartHeight float64 `json:"height,omitempty"`
}

// Frame is one step of an animation.
type Frame struct {
	TileID       uint32 `json:"tileid"`
	Milliseconds int    `json:"duration"`
}

// Property is a custom property.
type Property struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Value any    `json:"value"`
}

// Properties gives types back to properties that the importers keep as text.
func Properties(texts map[string]string) []Property {
	var list []Property
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		list = append(list, typed(name, texts[name]))
	}
	return list
}

func typed(name, text string) Property {
	if text == "true" || text == "false" {
		return Property{name, "bool", text == "true"}
	}
	// Text such as "007" stays text, since the number would not spell it.
	number, err := strconv.ParseFloat(text, 64)
	if err == nil && math.Abs(number) < 1<<53 && strconv.FormatFloat(number, 'f', -1, 64) == text {
		return Property{name, "float", number}
	}
	return Property{name, "string", text}
}
