package ldtk_test

import (
	"strings"
	"testing"

	"github.com/gridtick/gridtick/gridmap/internal/maptest"
	"github.com/gridtick/gridtick/gridmap/ldtk"
)

func TestRulesApplyInOrderOfTrust(t *testing.T) {
	collisions, terrain := intGrid("COLLISIONS", "1,0,0,0,0,0"), intGrid("Terrain", "1,2,3,0,0,0")
	walls, other := intGrid("Walls", "0,0,0,1,0,0"), intGrid("Other", "0,0,0,0,1,0")
	tiles := layer("Art", "Tiles", `"gridTiles":[{"px":[16,8]}],"autoLayerTiles":[{"px":[-1,1]}]`)
	all := project(tiles, other, walls, terrain, collisions, entities)
	for _, c := range []struct {
		text       string
		opts       ldtk.Options
		rule, grid string
	}{
		{all, ldtk.Options{Solid: []string{"art", "other"}}, `layer "Art"; layer "Other", value 1`, "#.. P##"},
		{all, ldtk.Options{Solid: []string{"things"}}, `layer "Things"`, ".## P.Z"},
		{all, ldtk.Options{Values: []string{"WATER", "2"}}, `layer "Terrain", values 2 "Walls", 3 "water"`, ".## P.Z"},
		{all, ldtk.Options{Solid: []string{""}}, `layer "COLLISIONS", value 1`, "#.. P.Z"},
		{project(other, walls, terrain), ldtk.Options{}, `layer "Terrain", value 2 "Walls"`, ".#. ..."},
		{project(other, walls), ldtk.Options{}, `layer "Walls", value 1`, "... #.."},
		{project(tiles, other), ldtk.Options{}, `layer "Other", value 1`, "... .#."},
	} {
		file := open(t, c.text, &c.opts)
		maptest.Grid(t, file.Map, c.grid)
		if file.Rule != c.rule {
			t.Errorf("the rule is %s; want %s", file.Rule, c.rule)
		}
	}
}

func TestValuesTakenAsFloorAreReported(t *testing.T) {
	file := open(t, project(intGrid("Terrain", "3,2,1,0,0,0")), nil)
	maptest.Warned(t, file.Warnings, `values 1 "grass", 3 "water", taken as floor`)
}

func TestTheOldSparseFormCountsValuesFromZero(t *testing.T) {
	sparse := layer("A", "IntGrid", `"intGrid":[{"coordId":0,"v":0},{"coordId":4,"v":0},{"coordId":5,"v":1}]`)
	maptest.Grid(t, open(t, project(sparse), nil).Map, "#.. .#.")
	named := `{"defs":{"layers":[{"identifier":"A","intGridValues":[{"identifier":null},{"identifier":"walls"}]}]},"levels":[` + level("One", sparse) + `]}`
	maptest.Grid(t, open(t, named, nil).Map, "... ..#")
}

func TestTheFinestGridHoldsCoarserAndShiftedLayers(t *testing.T) {
	coarse := strings.NewReplacer(":3,", ":2,", ":2.0,", ":1,", ":8,", ":16,").Replace(intGrid("Collision", "1,0"))
	shifted := layer("Collision2", "IntGrid", `"__pxTotalOffsetX":16,"intGridCsv":[1,0,0,0,0,0]`)
	maptest.Grid(t, open(t, project(coarse, shifted), nil).Map, "### ##.")
}

func TestAGroupNamesAllItsValues(t *testing.T) {
	text := `{"defs":{"layers":[{"identifier":"A",
		"intGridValuesGroups":[{"uid":1,"identifier":"Walls"},{"uid":2,"identifier":"liquids"},{"uid":3,"identifier":null}],
		"intGridValues":[{"value":1,"groupUid":0},{"value":2,"groupUid":1},{"value":3,"identifier":"brick","groupUid":1},{"value":4,"groupUid":2}]}]},
		"levels":[` + level("One", intGrid("A", "1,2,3,4,0,0"), intGrid("B", "0,0,0,0,0,1")) + `]}`
	maptest.Grid(t, open(t, text, nil).Map, ".## ...")
	maptest.Grid(t, open(t, text, &ldtk.Options{Values: []string{"Liquids", "brick"}}).Map, "..# #..")
	_, err := try(text, &ldtk.Options{Values: []string{"lava"}})
	maptest.Refused(t, err, `"Walls", "brick", "liquids"`)
}

func TestALevelFileWithoutItsProjectSaysThatItGuessed(t *testing.T) {
	text := level("One", intGrid("A", "1,0,0,0,0,0"))
	maptest.Warned(t, open(t, text, nil).Warnings, "guessed")
	maptest.Warned(t, open(t, text, &ldtk.Options{Values: []string{"1"}}).Warnings)
}

func TestAlsoAddsEveryValueOfALayer(t *testing.T) {
	text := project(intGrid("Fence_collisions", "1,0,0,0,0,0"), intGrid("Desks", "0,0,0,0,2,3"))
	maptest.Grid(t, open(t, text, nil).Map, "#.. ...")
	maptest.Grid(t, open(t, text, &ldtk.Options{Also: []string{"desks"}}).Map, "#.. .##")
}
