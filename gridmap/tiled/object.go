package tiled

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"math"
	"strings"

	"github.com/gridtick/gridtick/gridmap/internal/draft"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

// object has pointers where an instance may leave a value to its template.
type object struct {
	ID         number     `json:"id" xml:"id,attr"`
	Name       *string    `json:"name" xml:"name,attr"`
	Type       string     `json:"type" xml:"type,attr"`
	Class      string     `json:"class" xml:"class,attr"` // Tiled 1.9 only
	Template   string     `json:"template" xml:"template,attr"`
	X          number     `json:"x" xml:"x,attr"`
	Y          number     `json:"y" xml:"y,attr"`
	Width      *number    `json:"width" xml:"width,attr"`
	Height     *number    `json:"height" xml:"height,attr"`
	Rotation   *number    `json:"rotation" xml:"rotation,attr"`
	GID        number     `json:"gid" xml:"gid,attr"`
	Visible    loose      `json:"visible" xml:"visible,attr"`
	Opacity    loose      `json:"opacity" xml:"opacity,attr"`
	Ellipse    present    `json:"ellipse" xml:"ellipse"`
	Capsule    present    `json:"capsule" xml:"capsule"`
	Point      present    `json:"point" xml:"point"`
	Text       present    `json:"text" xml:"text"`
	Polygon    points     `json:"polygon" xml:"-"`
	Polyline   points     `json:"polyline" xml:"-"`
	XMLPolygon xmlPoints  `json:"-" xml:"polygon"`
	XMLLine    xmlPoints  `json:"-" xml:"polyline"`
	Properties properties `json:"properties" xml:"properties"`

	set       *tileset // of a tile object
	tile      *tile
	flippedID uint32 // the tile's id within its set, with the flip flags
	missing   error  // why its template could not be used
	filled    bool   // it was made a wall
}

// present is an element in TMX, and anything but false or null in JSON.
type present bool

func (p *present) UnmarshalXML(decoder *xml.Decoder, _ xml.StartElement) error {
	*p = true
	return decoder.Skip()
}

func (p *present) UnmarshalJSON(text []byte) error {
	*p = present(source.First(text) == '{' || draft.IsTrue(strings.Trim(string(text), `"`)))
	return nil
}

type point struct {
	X number `json:"x" xml:"x,attr"`
	Y number `json:"y" xml:"y,attr"`
}

type points []point

type xmlPoints struct{ list points }

func (p *xmlPoints) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	for pair := range strings.FieldsSeq(attribute(start, "points")) {
		var next point
		x, y, ok := strings.Cut(pair, ",")
		if !ok || next.X.UnmarshalText([]byte(x)) != nil || next.Y.UnmarshalText([]byte(y)) != nil {
			return &source.ValueError{Value: pair, Want: "a point written as x,y"}
		}
		p.list = append(p.list, next)
	}
	return decoder.Skip()
}

type template struct {
	XMLName xml.Name `json:"-"`
	Type    string   `json:"type" xml:"-"`
	Tileset *tileset `json:"tileset" xml:"tileset"`
	Object  object   `json:"object" xml:"object"`
}

func valueOf[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

// normalize removes the differences between TMX and JSON and finds o's tile.
func (o *object) normalize(sets tilesets) error {
	o.Type = cmp.Or(o.Type, o.Class)
	o.Polygon = append(o.Polygon, o.XMLPolygon.list...)
	o.Polyline = append(o.Polyline, o.XMLLine.list...)
	gid := float64(o.GID)
	if gid != math.Floor(gid) || gid < math.MinInt32 || gid > math.MaxUint32 {
		return fmt.Errorf("object %v: gid %v is not a whole number of 32 bits", o.ID, gid)
	}
	if gid != 0 {
		flipped := uint32(int64(gid))
		o.flippedID = flipped&^hexRotation - sets.useOf(flipped&gidMask).first
		o.set, o.tile = sets.find(flipped & gidMask)
		o.set = cmp.Or(o.set, new(tileset))
	}
	return nil
}

// weigh finds o's tile and template, and counts what it will take from them.
func (r *reader) weigh(o *object) error {
	if err := o.normalize(r.tilesets); err != nil {
		return err
	}
	count := 0
	from := o.tile
	if o.Template != "" {
		base := r.template(o.Template)
		count = weight(base.Properties, valueOf(base.Name), base.Type) + len(base.Polygon) + len(base.Polyline)
		from = cmp.Or(from, base.tile)
	}
	if from != nil {
		count += weight(from.Properties, from.Type, from.Class)
	}
	return r.countInherited(1, count)
}

// complete fills in what o leaves to its template, then to its tile.
func (r *reader) complete(o *object) {
	if o.Template != "" {
		o.inherit(r.template(o.Template))
	}
	if o.tile != nil {
		o.Type = cmp.Or(o.Type, o.tile.Type, o.tile.Class)
		o.Properties = o.Properties.over(o.tile.Properties)
	}
}

func (o *object) inherit(base *object) {
	o.missing = base.missing
	o.Name = cmp.Or(o.Name, base.Name)
	o.Type = cmp.Or(o.Type, base.Type)
	o.Width = cmp.Or(o.Width, base.Width)
	o.Height = cmp.Or(o.Height, base.Height)
	o.Rotation = cmp.Or(o.Rotation, base.Rotation)
	o.Visible = cmp.Or(o.Visible, base.Visible)
	o.Opacity = cmp.Or(o.Opacity, base.Opacity)
	o.Properties = o.Properties.over(base.Properties)
	if o.set == nil {
		o.set, o.tile = base.set, base.tile
		o.flippedID = base.flippedID
	}
	if len(o.Polygon)+len(o.Polyline) == 0 && !o.Ellipse && !o.Capsule && !o.Point && !o.Text {
		o.Capsule = base.Capsule
		o.Polygon = base.Polygon
		o.Polyline = base.Polyline
		o.Ellipse = base.Ellipse
		o.Point = base.Point
		o.Text = base.Text
	}
}

// template never fails: like a tileset, it matters only if walls depend on it.
func (r *reader) template(ref string) *object {
	if base := r.templates[ref]; base != nil {
		return base
	}
	var file template
	name, err := source.Resolve(r.fsys, r.name, ref)
	if err == nil {
		err = r.readFile(name, &file, func() error {
			sets, err := r.loadTilesets(name, []*tileset{file.Tileset})
			return cmp.Or(checkKind(file.XMLName, file.Type, "template"), err, file.Object.normalize(sets))
		})
	}
	if err != nil {
		file.Object = object{missing: fmt.Errorf("template %w", err)}
		r.draft.Warn("%v; its objects lack what it gives them", file.Object.missing)
	}
	r.templates[ref] = &file.Object
	return &file.Object
}
