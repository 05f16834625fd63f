package tiled_test

import (
	"strings"
	"testing"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/maptest"
	"github.com/gridtick/gridtick/gridmap/tiled"
)

// In countryside tile 1 is mud, 2 a road, 3 a ledge, 4 a fence on its left and 5 a rock.
var countryside = tmj(`"tilesets":[{"firstgid":1,"tiles":[
	{"id":0,"properties":[{"name":"cost","value":3}]},
	{"id":1,"properties":[{"name":"Cost","value":"0.5"}]},
	{"id":2,"properties":[{"name":"one_way","value":"Down"}]},
	{"id":3,"properties":[{"name":"ge_collide_left","value":true},{"name":"ge_collide_up","value":false}]},
	{"id":4,"properties":[{"name":"collides","value":true},{"name":"cost","value":-1}]}]}],
"layers":[
	{"name":"ground","data":[1,1,1,1, 5,0,0,0, 0,0,0,1]},
	{"data":[0,2,3,4, 0,0,0,0, 0,0,0,0]},
	{"properties":{"cost":7},"data":[0,0,0,0, 0,9,0,0, 0,0,0,0]},
	{"objects":[{"y":20,"width":20,"height":10,"properties":{"cost":9}},{"name":"start","x":35,"y":25}]}]`)

func TestTerrainComesFromTilesLayersAndObjects(t *testing.T) {
	m := open(t, countryside, &tiled.Options{Cost: "cost", Edges: true}).Map
	for at, want := range map[gridmap.Point]gridmap.Terrain{
		{X: 0, Y: 0}: {Cost: 3},
		{X: 1, Y: 0}: {Cost: 0.5},
		{X: 2, Y: 0}: {Cost: 3, NoEntry: gridmap.AllSides &^ gridmap.SideTop, NoExit: gridmap.AllSides &^ gridmap.SideBottom},
		{X: 3, Y: 0}: {Cost: 3, NoEntry: gridmap.SideLeft},
		{X: 1, Y: 1}: {Cost: 7},
		{X: 2, Y: 1}: {Cost: 1},
		{X: 1, Y: 2}: {Cost: 9},
		{X: 3, Y: 2}: {Cost: 3},
	} {
		if got := m.Terrain(at.X, at.Y); got != want {
			t.Errorf("%v is %+v; want %+v", at, got, want)
		}
	}
	if maptest.Walls(m) != 1 || len(m.PlayerSpawns()) != 1 {
		t.Errorf("got\n%s", m)
	}
}

func TestEdgesThatWereNotAskedForAreLeftOutWithAWarning(t *testing.T) {
	file := open(t, countryside, nil)
	maptest.Grid(t, file.Map, ".... #... ...P")
	maptest.Warned(t, file.Warnings, "-edges")
}

func TestBadTerrainIsNamed(t *testing.T) {
	for _, value := range []string{"-2", "0", `"slow"`, `"NaN"`, `"Inf"`} {
		_, err := try(strings.Replace(countryside, `"value":3`, `"value":`+value, 1), &tiled.Options{Cost: "cost"})
		maptest.Refused(t, err, `layer "ground", cell (0,0)`, `property "cost"`, strings.Trim(value, `"`), "above 0")
	}
	_, err := try(strings.Replace(countryside, "Down", "sideways", 1), &tiled.Options{Edges: true})
	maptest.Refused(t, err, `"one_way" is "sideways"`)
	_, err = try(countryside, &tiled.Options{Speed: "sped"})
	maptest.Refused(t, err, `"sped"`, "spelling")
	_, err = try(countryside, &tiled.Options{Cost: "cost", Speed: "cost"})
	maptest.Refused(t, err, "not both")
	_, err = try(tmx(`<tileset source="gone.tsx"/>`+noWalls+csvLayer("ground", topRow)), &tiled.Options{Cost: "cost"})
	maptest.Refused(t, err, "terrain depends on", "gone.tsx")
}
