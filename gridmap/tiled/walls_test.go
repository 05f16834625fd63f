package tiled_test

import (
	"strings"
	"testing"

	"github.com/gridtick/gridtick/gridmap/internal/maptest"
	"github.com/gridtick/gridtick/gridmap/tiled"
)

// In stoneTileset tile 1 is plainly not solid, 2 is solid, and 3 has a shape.
const stoneTileset = `<tileset firstgid="1">
 <tile id="0"><properties><property name="collides" type="bool" value="false"/></properties><objectgroup><object/></objectgroup></tile>
 <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="2"><properties><property name="lava" type="bool" value="true"/></properties><objectgroup><object/></objectgroup></tile>
</tileset>`

func TestRulesApplyInOrderOfTrust(t *testing.T) {
	walls, property, shapes := csvLayer("Walls", topRow), csvLayer("rocks", middleRow), csvLayer("pools", bottomRow)
	collision := `<layer name="COLLISIONS" visible="0"><data encoding="csv">1,0,0,0, 1,0,0,0, 1,0,0,0</data></layer>`
	all := walls + shapes + property + collision
	for _, c := range []struct {
		layers     string
		opts       *tiled.Options
		rule, grid string
	}{
		{all, &tiled.Options{Solid: []string{"walls", " Pools"}}, `layers "Walls", "pools"`, "#### .... ####"},
		{all, &tiled.Options{Property: "Lava"}, `property "Lava"`, ".... .... ####"},
		{all + csvLayer("more", "2,0,0,0, 0,0,0,0, 0,0,0,0"), &tiled.Options{Property: "collides", Solid: []string{"more"}}, `property "collides" in layer "more"`, "#... .... ...."},
		{all, &tiled.Options{Solid: []string{""}}, `layer "COLLISIONS"`, "#... #... #..."},
		{walls + shapes + property, nil, `property "collides"`, ".... #### ...."},
		{walls + shapes, nil, "tiles with collision shapes", ".... .... ####"},
		{walls, nil, `layer "Walls"`, "#### .... ...."},
	} {
		file := open(t, tmx(stoneTileset+c.layers), c.opts)
		maptest.Grid(t, file.Map, c.grid)
		if file.Rule != c.rule {
			t.Errorf("the rule is %s; want %s", file.Rule, c.rule)
		}
	}
}

func TestEverySpellingOfASolidPropertyCounts(t *testing.T) {
	for _, spelling := range []string{`"ge_collide" value="true"`, `"Solid" value="True"`, `"collision" value="1.0"`} {
		set := strings.Replace(stoneTileset, `"collides" type="bool" value="true"`, spelling, 1)
		maptest.Grid(t, open(t, tmx(set+csvLayer("a", "1,2,3,2147483650, 0,0,0,0, 0,0,0,0")), nil).Map, ".#.# .... ....")
	}
}

func TestALayerOrGroupMayCarryTheProperty(t *testing.T) {
	text := tmx(`<group><properties><property name="collides" value="true"/></properties>` + csvLayer("a", topRow) + `</group>` + csvLayer("b", bottomRow))
	maptest.Grid(t, open(t, text, nil).Map, "#### .... ....")
}

func TestOneSolidDoorDoesNotDecideTheRule(t *testing.T) {
	door := `<objectgroup><object y="20" width="10" height="10"><properties><property name="solid" value="true"/></properties></object></objectgroup>`
	maptest.Grid(t, open(t, tmx(csvLayer("walls", topRow)+door), nil).Map, "#### .... ....")
	maptest.Grid(t, open(t, tmx(csvLayer("walls", topRow)+door), &tiled.Options{Property: "solid"}).Map, ".... .... #...")
	maptest.Grid(t, open(t, tmx(stoneTileset+csvLayer("a", middleRow)+door), nil).Map, ".... #### #...")
}

func TestATileObjectIsSolidAsItsTileIsUnlessItSaysNot(t *testing.T) {
	text := tmx(stoneTileset + `<objectgroup><object gid="2" x="0" y="10"/><object gid="1" x="10" y="10"/>
		<object gid="2" x="20" y="10"><properties><property name="collides" value="false"/></properties></object></objectgroup>`)
	maptest.Grid(t, open(t, text, nil).Map, "#... .... ....")
}

func TestNamesThatMatchNothingAreErrors(t *testing.T) {
	text := tmx(stoneTileset + csvLayer("Ground", topRow))
	_, err := try(text, &tiled.Options{Solid: []string{"Grund"}})
	maptest.Refused(t, err, `"Grund"`, `the layers are "Ground"`)
	_, err = try(text, &tiled.Options{Property: "colides"})
	maptest.Refused(t, err, `"colides"`)
}

func TestAnEmptySolidLayerIsReported(t *testing.T) {
	maptest.Warned(t, open(t, tmx(`<objectgroup name="collision"/>`), nil).Warnings, `"collision" is empty`)
}

func TestTheWordCollisionInANameIsTheLastRule(t *testing.T) {
	mentions := csvLayer("TreeCollision", topRow) + csvLayer("trees (no player collision)", middleRow) +
		`<group name="collision stuff">` + csvLayer("a", bottomRow) + csvLayer("NoCollision", middleRow) + `</group>`
	maptest.Grid(t, open(t, tmx(mentions), nil).Map, "#### .... ####")
	maptest.Grid(t, open(t, tmx(mentions+csvLayer("walls", middleRow)), nil).Map, ".... #### ....")
}

func TestAlsoAddsWholeLayersToAnyRule(t *testing.T) {
	text := tmx(csvLayer("a", topRow) + csvLayer("b", middleRow) + csvLayer("c", bottomRow))
	file := open(t, text, &tiled.Options{Solid: []string{"a"}, Also: []string{"C", ""}})
	maptest.Grid(t, file.Map, "#### .... ####")
	if want := `layer "a", and also layer "c"`; file.Rule != want {
		t.Errorf("the rule is %s; want %s", file.Rule, want)
	}
	maptest.Grid(t, open(t, text, &tiled.Options{Also: []string{"b", "c"}}).Map, ".... #### ####")
	_, err := try(text, &tiled.Options{Also: []string{"d"}})
	maptest.Refused(t, err, `no layer is called "d"`)
}
