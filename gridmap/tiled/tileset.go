package tiled

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"maps"
	"slices"
	"sort"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/gridmap/internal/source"
)

type tileset struct {
	XMLName    xml.Name              `json:"-"`
	Type       string                `json:"type" xml:"-"`
	FirstGID   number                `json:"firstgid" xml:"firstgid,attr"`
	Source     string                `json:"source" xml:"source,attr"`
	TileWidth  number                `json:"tilewidth" xml:"tilewidth,attr"`
	TileHeight number                `json:"tileheight" xml:"tileheight,attr"`
	Alignment  string                `json:"objectalignment" xml:"objectalignment,attr"`
	Offset     point                 `json:"tileoffset" xml:"tileoffset"`
	Tiles      tileList              `json:"tiles" xml:"tile"`
	OldTiles   map[string]properties `json:"tileproperties" xml:"-"` // before Tiled 1.2

	imageFields
	Name       loose `json:"name" xml:"name,attr"`
	Margin     loose `json:"margin" xml:"margin,attr"`
	Spacing    loose `json:"spacing" xml:"spacing,attr"`
	RenderSize loose `json:"tilerendersize" xml:"tilerendersize,attr"`

	file    string // "" if it is embedded
	byID    map[uint32]*tile
	missing error // why its file could not be used
}

type tile struct {
	ID         number     `json:"id" xml:"id,attr"`
	Type       string     `json:"type" xml:"type,attr"`
	Class      string     `json:"class" xml:"class,attr"` // Tiled 1.9 only
	Properties properties `json:"properties" xml:"properties"`
	Collision  struct {
		Shapes []struct{} `json:"objects" xml:"object"`
	} `json:"objectgroup" xml:"objectgroup"`

	Animation []frame `json:"animation" xml:"animation>frame"`

	// A tile in a collection of images has a picture of its own, and may use a part of it.
	imageFields
	X      loose  `json:"x" xml:"x,attr"`
	Y      loose  `json:"y" xml:"y,attr"`
	Width  number `json:"width" xml:"width,attr"`
	Height number `json:"height" xml:"height,attr"`
}

type tileList []tile

func (list *tileList) UnmarshalJSON(text []byte) error {
	if source.First(text) != '{' {
		if json.Unmarshal(text, (*[]tile)(list)) != nil {
			return &source.ValueError{Value: string(text), Want: "a list of tiles"}
		}
		return nil
	}
	var byID map[string]tile // before Tiled 1.2
	if json.Unmarshal(text, &byID) != nil {
		return &source.ValueError{Value: string(text), Want: "a table of tiles"}
	}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		t := byID[id]
		if err := t.ID.UnmarshalText([]byte(id)); err != nil {
			return err
		}
		*list = append(*list, t)
	}
	return nil
}

func (s *tileset) index() error {
	s.byID = make(map[uint32]*tile, len(s.Tiles))
	for i := range s.Tiles {
		id, err := s.Tiles[i].ID.Int("a tile's id", 0, gidMask)
		if err != nil {
			return err
		}
		s.byID[uint32(id)] = &s.Tiles[i]
	}
	for key, own := range s.OldTiles {
		id, err := source.Uint32([]byte(key))
		if err != nil {
			return fmt.Errorf("tileproperties: %w", err)
		}
		if s.byID[id] == nil {
			s.byID[id] = new(tile)
		}
		s.byID[id].Properties = own
	}
	return nil
}

// tilesets maps global tile ids to tiles. It is sorted by first id.
type tilesets []tilesetUse

type tilesetUse struct {
	first uint32
	*tileset
}

// find returns the tileset that gid is in and what it says of that tile.
// Either may be nil.
func (sets tilesets) find(gid uint32) (*tileset, *tile) {
	use := sets.useOf(gid)
	if use.tileset == nil {
		return nil, nil
	}
	return use.tileset, use.byID[gid-use.first]
}

// useOf returns the entry that gid is in, or the zero one.
func (sets tilesets) useOf(gid uint32) tilesetUse {
	i := sort.Search(len(sets), func(i int) bool { return sets[i].first > gid }) - 1
	if i < 0 {
		return tilesetUse{}
	}
	return sets[i]
}

// loadTilesets reads the tilesets that the file from lists.
func (r *reader) loadTilesets(from string, listed []*tileset) (tilesets, error) {
	var sets tilesets
	for _, set := range withoutNil(listed) {
		first, err := cmp.Or(set.FirstGID, 1).Int("a tileset's firstgid", 1, gidMask)
		if err != nil {
			return nil, err
		}
		if set.Source != "" {
			set = r.externalTileset(from, set.Source)
		} else if err := set.index(); err != nil {
			return nil, err
		}
		sets = append(sets, tilesetUse{uint32(first), set})
	}
	slices.SortStableFunc(sets, func(a, b tilesetUse) int { return cmp.Compare(a.first, b.first) })
	return sets, nil
}

// externalTileset never fails: a tileset matters only if walls depend on it.
func (r *reader) externalTileset(from, ref string) *tileset {
	name, err := source.Resolve(r.fsys, from, ref)
	if err != nil {
		return &tileset{missing: fmt.Errorf("tileset %w", err)}
	}
	if set := r.tilesetFiles[name]; set != nil {
		return set
	}
	set := &tileset{file: name}
	err = r.readFile(name, set, func() error { return cmp.Or(checkKind(set.XMLName, set.Type, "tileset"), set.index()) })
	if err != nil {
		set = &tileset{missing: fmt.Errorf("tileset %w", err)}
	}
	r.tilesetFiles[name] = set
	return set
}
