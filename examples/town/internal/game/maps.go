package game

import (
	"embed"
	"fmt"
	"log/slog"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/mapfile"
)

const firstZone = "town"

//go:embed maps
var builtIn embed.FS

// A level is one map file, which every room of its zone shares.
type level struct {
	name, file string
	grid       *gridmap.Map
	doors      map[gridmap.Point]*door
}

// A door leads to the object called to, in another zone.
type door struct{ zone, to string }

// Maps are the levels by zone, and the files that the page draws them from.
type Maps struct {
	Art    map[string][]byte
	zones  []string // newcomers start in the first
	levels map[string]*level
}

// OpenMaps reads the Tiled maps in a folder, or the built-in ones if it is "", and checks their doors.
func OpenMaps(folder string) (*Maps, error) {
	files, err := openFolder(folder, &mapfile.Options{Art: true, Public: isPublic})
	if err != nil {
		return nil, err
	}
	if files[firstZone] == nil {
		return nil, fmt.Errorf("%s has no %s.tmx or %[2]s.json, where newcomers start", folder, firstZone)
	}
	all := &Maps{Art: map[string][]byte{}, zones: []string{firstZone}, levels: map[string]*level{}}
	for _, zone := range slices.Sorted(maps.Keys(files)) {
		file := files[zone]
		if zone != firstZone {
			all.zones = append(all.zones, zone)
		}
		for _, warning := range file.Warnings {
			slog.Warn(warning, "file", file.Path)
		}
		maps.Copy(all.Art, file.Art)
		all.levels[zone] = &level{name: zone, file: file.Path, grid: file.Map, doors: map[gridmap.Point]*door{}}
	}
	// A door may lead to any level, so they come last.
	for _, zone := range all.zones {
		from := all.levels[zone]
		for _, marker := range from.marked("door") {
			if err := all.addDoor(from, marker); err != nil {
				return nil, fmt.Errorf("%s: door %q at (%.4g,%.4g) leads nowhere: %w", from.file, marker.Name, marker.X, marker.Y, err)
			}
		}
	}
	return all, nil
}

func openFolder(folder string, options *mapfile.Options) (map[string]*mapfile.File, error) {
	if folder == "" {
		return mapfile.OpenFolder(builtIn, "maps", options)
	}
	return mapfile.OpenFolderPath(folder, options)
}

func is(m gridmap.Marker, class string) bool { return strings.EqualFold(m.Type, class) }

func isPublic(m gridmap.Marker) bool { return is(m, "sign") || is(m, "door") }

func middle(m gridmap.Marker) gridmap.Point { return gridmap.PointAt(m.X+m.Width/2, m.Y+m.Height/2) }

func (all *Maps) addDoor(from *level, marker gridmap.Marker) error {
	d := &door{zone: marker.Properties["map"], to: marker.Properties["to"]}
	if all.levels[d.zone] == nil && d.zone != "" {
		// A property of the type "file" is a path.
		d.zone = strings.TrimSuffix(path.Base(d.zone), path.Ext(d.zone))
	}
	beyond := all.levels[d.zone]
	if beyond == nil {
		return fmt.Errorf(`its property "map" is %q, but the maps are %q`, marker.Properties["map"], all.zones)
	}
	if _, found := beyond.find(d.to); !found {
		return fmt.Errorf(`its property "to" is %q, but in %s no object has that name, or it is outside the map`, d.to, beyond.file)
	}
	// Doors are often drawn on a wall, and a little over the lines.
	for _, cell := range from.grid.CellsUnder(marker) {
		x, y := cell.Center()
		covered := x >= marker.X && x < marker.X+marker.Width && y >= marker.Y && y < marker.Y+marker.Height
		if covered || cell == middle(marker) {
			from.grid.Set(cell.X, cell.Y, gridmap.Floor)
			from.doors[cell] = d
		}
	}
	return nil
}

func (l *level) marked(class string) []gridmap.Marker {
	return slices.DeleteFunc(l.grid.Markers(), func(m gridmap.Marker) bool { return !is(m, class) })
}

func (l *level) find(name string) (gridmap.Point, bool) {
	for _, marker := range l.grid.Markers() {
		if marker.Name == name && name != "" && len(l.grid.CellsUnder(marker)) > 0 {
			return middle(marker), true
		}
	}
	return gridmap.Point{}, false
}
