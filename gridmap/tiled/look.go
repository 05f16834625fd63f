package tiled

import (
	"cmp"
	"math"

	"github.com/gridtick/gridtick/gridmap/internal/art"
	"github.com/gridtick/gridtick/gridmap/internal/draft"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

// loose is a value that only the art needs. It is kept as text, so that a strange one never stops a map from opening.
type loose string

func (v *loose) UnmarshalJSON(text []byte) error {
	*v = loose(source.Plain(text))
	return nil
}

// numberOr returns the number, or the fallback if there is none.
func (v *loose) numberOr(fallback float64) float64 {
	var n number
	if *v == "" || n.UnmarshalText([]byte(*v)) != nil {
		return fallback
	}
	return float64(n)
}

func (v *loose) whole() int { return whole(number(v.numberOr(0))) }

func (v *loose) trueOrUnset() bool { return *v == "" || draft.IsTrue(string(*v)) }

// whole brings a size or a count into a range in which it is safe to multiply.
func whole(n number) int { return int(math.Max(0, math.Min(float64(n), draft.MaxOffset))) }

// imageFields name the image of a tileset, a tile or an image layer.
type imageFields struct {
	Path        loose `json:"image" xml:"-"`
	Width       loose `json:"imagewidth" xml:"-"`
	Height      loose `json:"imageheight" xml:"-"`
	Transparent loose `json:"transparentcolor" xml:"-"`
	Element     struct {
		Path        loose `xml:"source,attr"`
		Width       loose `xml:"width,attr"`
		Height      loose `xml:"height,attr"`
		Transparent loose `xml:"trans,attr"`
	} `json:"-" xml:"image"`
}

// imageRef takes the name of the file that the fields are in.
func (f *imageFields) imageRef(from string) art.ImageRef {
	return art.ImageRef{
		From:        from,
		Path:        string(cmp.Or(f.Path, f.Element.Path)),
		Width:       cmp.Or(f.Width.whole(), f.Element.Width.whole()),
		Height:      cmp.Or(f.Height.whole(), f.Element.Height.whole()),
		Transparent: string(cmp.Or(f.Transparent, f.Element.Transparent)),
	}
}

type frame struct {
	TileID   loose `json:"tileid" xml:"tileid,attr"`
	Duration loose `json:"duration" xml:"duration,attr"`
}
