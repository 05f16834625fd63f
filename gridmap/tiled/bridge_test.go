package tiled_test

import (
	"testing"

	"github.com/gridtick/gridtick/gridmap/internal/maptest"
	"github.com/gridtick/gridtick/gridmap/tiled"
)

func TestWithTopTheTopmostTileThatStatesThePropertyDecides(t *testing.T) {
	const tileset = `"tilesets":[{"firstgid":1,"tiles":[
		{"id":0,"properties":[{"name":"collides","value":false}]},{"id":1,"properties":[{"name":"collides","value":true}]}]}],`
	// From left to right: a bridge under a leaf, a rock on a bridge, a leaf on water, and a bridge that is an object.
	text := tmj(tileset + `"layers":[
		{"data":[2,2,2,2, 1,0,0,0, 0,0,0,0]},
		{"type":"group","layers":[{"data":[1,1,0,0, 2,0,0,0, 0,0,0,0]}]},
		{"data":[3,2,3,0, 0,0,0,0, 0,0,0,0]},
		{"objects":[{"gid":1,"x":30,"y":10}]}]`)
	for _, property := range []string{"", "collides"} {
		file := open(t, text, &tiled.Options{Top: true, Property: property})
		maptest.Grid(t, file.Map, ".##. #... ....")
		maptest.Warned(t, file.Warnings)
	}
	file := open(t, text, nil)
	maptest.Grid(t, file.Map, "#### #... ....")
	maptest.Warned(t, file.Warnings, "over 2 of the walls")
}

func TestABridgeAlsoOpensATileWithACollisionShape(t *testing.T) {
	text := tmx(stoneTileset + csvLayer("pools", bottomRow) + csvLayer("planks", "0,0,0,0, 0,0,0,0, 0,1,0,0"))
	maptest.Grid(t, open(t, text, &tiled.Options{Top: true}).Map, ".... .... #.##")
}
