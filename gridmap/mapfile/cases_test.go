package mapfile_test

import (
	"strings"
	"testing"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/maptest"
	"github.com/gridtick/gridtick/gridmap/mapfile"
)

const spawnsChosen = "no player spawn"

func openCase(t *testing.T, name string, opts *mapfile.Options) *mapfile.File {
	t.Helper()
	file, err := mapfile.OpenPath("testdata/cases/"+name, opts)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func wallsOf(m *gridmap.Map) *gridmap.Map {
	return gridmap.MustRows(strings.Fields(strings.ReplaceAll(m.String(), "P", "."))...)
}

func TestMapsAsRealGamesDrawThemGetTheirWalls(t *testing.T) {
	for _, c := range []struct {
		name     string
		opts     mapfile.Options
		walls    string
		warnings []string
	}{
		{"word-in-layer-name.tmx", mapfile.Options{}, "##### ..... ..#.. .....", nil},
		{"furniture.tmx", mapfile.Options{}, "##### ..... ..... .....", nil},
		{"furniture.tmx", mapfile.Options{Also: []string{"Desks"}}, "##### ..... .##.. .....", nil},
		{"bridge.tmx", mapfile.Options{}, "..#.. ..#.. ..#..", []string{"-top"}},
		{"bridge.tmx", mapfile.Options{Top: true}, "..#.. ..... ..#..", nil},
		{"bridge.tmx", mapfile.Options{Top: true, Also: []string{"planks"}}, "..#.. ..#.. ..#..", nil},
		{"tile-offset.tmx", mapfile.Options{}, "...... ...... ...... ..#... ...... ......", nil},
		{"another-engines.json", mapfile.Options{}, ".... .... ....", []string{`no "walls"; these keys were ignored: "collisions", "doors", "tilesize"`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			file := openCase(t, c.name, &c.opts)
			maptest.Grid(t, wallsOf(file.Map), c.walls)
			maptest.Warned(t, file.Warnings, append(c.warnings, spawnsChosen)...)
		})
	}
}

func TestALayersClassCountsLikeItsName(t *testing.T) {
	maptest.Grid(t, openCase(t, "layer-class.tmx", nil).Map, "#P")
	maptest.Grid(t, openCase(t, "layer-class.tmx", &mapfile.Options{Solid: []string{"Collision"}}).Map, "#P")
}

func TestAnIsometricObjectTurnsOnTheScreen(t *testing.T) {
	m := openCase(t, "isometric-rotation.tmx", nil).Map
	if !m.Blocked(8, 9) || !m.Blocked(9, 11) || !m.Blocked(10, 12) || m.Blocked(7, 11) {
		t.Errorf("got\n%s", m)
	}
}

func TestAnInfiniteMapSpansItsSolidObjects(t *testing.T) {
	m := openCase(t, "infinite-objects.tmx", nil).Map
	if maptest.Walls(m) != 6 || !m.Blocked(0, 0) || !m.Blocked(26, 4) || m.At(4, 4) != gridmap.PlayerSpawn {
		t.Errorf("got\n%s", m)
	}
}

func TestChosenSpawnsKeepOutOfTheVoid(t *testing.T) {
	m := openCase(t, "room-in-a-void.tmx", nil).Map
	maptest.Grid(t, m, "......... ......... ..####... ..#PP#... ..#PP#... ..####... ......... .........")
	for n := range 10 {
		if at := gridmap.PointAt(m.Spawn(n)); m.At(at.X, at.Y) != gridmap.PlayerSpawn {
			t.Errorf("player %d starts at %v", n, at)
		}
	}
}

func TestChosenSpawnsKeepOutOfAnLDtkLevelsVoid(t *testing.T) {
	const size = `"__cWid":11,"__cHei":1,"__gridSize":8`
	const tiles = `[{"px":[0,0]},{"px":[8,0]},{"px":[16,0]},{"px":[24,0]}]`
	const walls = `{"__identifier":"Collisions","__type":"IntGrid",` + size
	for floor, layers := range map[string]string{
		"a value":    walls + `,"intGridCsv":[2,2,2,2,1,0,0,0,0,0,0]}`,
		"auto tiles": walls + `,"intGridCsv":[0,0,0,0,1,0,0,0,0,0,0],"autoLayerTiles":` + tiles + `}`,
		"a layer":    walls + `,"intGridCsv":[0,0,0,0,1,0,0,0,0,0,0]},{"__type":"Tiles",` + size + `,"gridTiles":` + tiles + `}`,
	} {
		t.Run(floor, func(t *testing.T) {
			maptest.Grid(t, open(t, `{"levels":[{"layerInstances":[`+layers+`]}]}`).Map, "PPPP#......")
		})
	}
}

func TestAFloorThatIsNotDrawnInTilesStillGetsFourSpawns(t *testing.T) {
	for _, flowers := range []string{"0,0,0,0,0,0", "0,0,0,1,0,0"} {
		file := open(t, `{"width":6,"height":1,"tilewidth":1,"tileheight":1,"layers":[
			{"name":"collision","data":[1,0,0,0,0,1]},{"name":"flowers","data":[`+flowers+`]}]}`)
		maptest.Grid(t, file.Map, "#PPPP#")
	}
}

func TestAnEmptyListOfWallsIsNoSurprise(t *testing.T) {
	maptest.Warned(t, open(t, `{"width":2,"height":1,"Walls":[],"name":"x"}`).Warnings, spawnsChosen)
}

func TestWallsThatAreRectanglesAreNotShrunkInSilence(t *testing.T) {
	for _, size := range []string{`"w":3,"h":1`, `"width":3`, `"Height":2`} {
		file := open(t, `{"width":4,"height":2,"walls":[{"x":3,"y":1},{"x":0,"y":0,`+size+`}]}`)
		maptest.Warned(t, file.Warnings, "sizes were ignored", spawnsChosen)
	}
}

func TestTerrainIsReadOnlyWhenAskedFor(t *testing.T) {
	for want, opts := range map[float64]mapfile.Options{1: {}, 5: {Cost: "Cost"}, 0.2: {Speed: "cost"}} {
		m := openCase(t, "swamp.tmx", &opts).Map
		if swamp, grass := m.Terrain(3, 1).Cost, m.Terrain(3, 0).Cost; swamp != want || grass != 1 {
			t.Errorf("with %+v the swamp costs %v and the grass %v", opts, swamp, grass)
		}
	}
}
