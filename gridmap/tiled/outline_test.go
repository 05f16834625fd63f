package tiled_test

import (
	"testing"

	"github.com/gridtick/gridtick/gridmap/internal/maptest"
)

func TestShapesInASolidLayerBecomeWalls(t *testing.T) {
	for name, c := range map[string][2]string{
		"rectangle":         {`<object x="10" y="10" width="20" height="20"/>`, ".... .##. .##."},
		"drawn by hand":     {`<object x="8" y="11" width="24" height="8"/>`, ".... .##. ...."},
		"thin":              {`<object x="10" y="0" width="2" height="20"/>`, ".#.. .#.. ...."},
		"tiny":              {`<object x="31" y="1" width="2" height="2"/>`, "...# .... ...."},
		"turned":            {`<object x="20" y="0" width="30" height="10" rotation="90"/>`, ".#.. .#.. .#.."},
		"ellipse":           {`<object width="40" height="30"><ellipse/></object>`, ".##. #### .##."},
		"polygon":           {`<object><polygon points="0,0 32,0 0,32"/></object>`, "###. ##.. #..."},
		"polyline":          {`<object x="5" y="5"><polyline points="0,0 20,0 20,20"/></object>`, "###. ..#. ..#."},
		"tile":              {`<object gid="1" x="10" y="20" width="20" height="10"/>`, ".... .##. ...."},
		"tile with no size": {`<object gid="2147483649" x="0" y="30"/>`, ".... .... #..."},
		"no size":           {`<object x="15" y="15"/>`, ".... .... ...."},
		"text":              {`<object width="40" height="30"><text>hi</text></object>`, ".... .... ...."},
		"spawn":             {`<object name="start" width="10" height="10"/>`, "P... .... ...."},
		"around the map":    {`<object x="-10" width="10" height="30"/><object x="40" width="10" height="30"/>`, ".... .... ...."},
		"vast":              {`<object x="-1e15" y="-1e15" width="3e15" height="3e15"/>`, "#### #### ####"},
	} {
		t.Run(name, func(t *testing.T) {
			maptest.Grid(t, open(t, tmx(`<objectgroup name="walls">`+c[0]+`</objectgroup>`), nil).Map, c[1])
		})
	}
}

func TestIsometricObjectsAreMeasuredInTileHeights(t *testing.T) {
	file := open(t, `{"orientation":"isometric","width":4,"height":3,"tilewidth":20,"tileheight":10,"layers":[
		{"type":"objectgroup","name":"collision","objects":[{"x":20,"y":0,"width":20,"height":10},{"gid":1,"x":10,"y":30,"width":20,"height":40}]},
		{"type":"objectgroup","offsetx":10,"offsety":5,"objects":[{"name":"start","x":5,"y":15}]}]}`, nil)
	maptest.Grid(t, file.Map, "..## .P.. #...")
}

func TestACapsuleHasRoundEndsAndStraightSides(t *testing.T) {
	const rounded = "..########.. .##########. ############ ############ ############ .##########. ..########.."
	for _, text := range []string{
		`<map width="12" height="7" tilewidth="1" tileheight="1"><objectgroup name="walls"><object width="12" height="7"><capsule/></object></objectgroup></map>`,
		`<map width="12" height="7" tilewidth="1" tileheight="1"><objectgroup name="walls"><object template="pill.tx" x="12" rotation="90"/></objectgroup></map>`,
		`{"width":12,"height":7,"tilewidth":1,"tileheight":1,"layers":[{"name":"walls","objects":[{"width":12,"height":7,"capsule":true}]}]}`,
	} {
		file := open(t, text, nil, "maps/pill.tx", `<template><object width="7" height="12"><capsule/></object></template>`)
		maptest.Grid(t, file.Map, rounded)
	}
}

func TestATilesetsOffsetStretchesAndTurnsWithItsObject(t *testing.T) {
	for name, c := range map[string][2]string{
		"plain":             {`{"gid":1,"x":0,"y":10}`, ".#.. .... ...."},
		"stretched":         {`{"gid":1,"x":0,"y":10,"width":20,"height":10}`, "..## .... ...."},
		"turned":            {`{"gid":1,"x":0,"y":0,"rotation":90}`, ".... #... ...."},
		"with its own size": {`{"gid":2,"x":0,"y":20}`, ".##. .##. ...."},
	} {
		t.Run(name, func(t *testing.T) {
			text := tmj(`"tilesets":[{"tilewidth":10,"tileheight":10,"tileoffset":{"x":10,"y":0},"tiles":[{"id":1,"imagewidth":20,"imageheight":20}]}],
				"layers":[{"name":"walls","objects":[` + c[0] + `]}]`)
			maptest.Grid(t, open(t, text, nil).Map, c[1])
		})
	}
}

func TestAnIsometricTileObjectStandsOnTheDiamondInItsFoot(t *testing.T) {
	for name, c := range map[string][3]string{
		"two cells wide":  {`<tileset/>`, `x="30" y="30" width="40" height="50"`, ".... .##. .##."},
		"hung by its top": {`<tileset objectalignment="top"/>`, `x="10" y="10" width="20" height="10"`, ".... .#.. ...."},
		"by a corner":     {`<tileset objectalignment="bottomleft"/>`, `x="15" y="25" width="20" height="30"`, ".... .#.. ...."},
		"offset":          {`<tileset><tileoffset x="10" y="5"/></tileset>`, `x="10" y="10"`, ".#.. .... ...."},
	} {
		t.Run(name, func(t *testing.T) {
			text := `<map orientation="isometric" width="4" height="3" tilewidth="20" tileheight="10">` + c[0] +
				`<objectgroup name="walls"><object gid="1" ` + c[1] + `/></objectgroup></map>`
			maptest.Grid(t, open(t, text, nil).Map, c[2])
		})
	}
}
