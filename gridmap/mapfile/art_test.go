package mapfile_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/art"
	"github.com/gridtick/gridtick/gridmap/mapfile"
)

// magenta is a sheet of 2x2 tiles of 16 pixels.
func magenta() []byte {
	sheet := image.NewPaletted(image.Rect(0, 0, 32, 32), color.Palette{color.NRGBA{255, 0, 255, 255}})
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, sheet); err != nil {
		panic(err)
	}
	return encoded.Bytes()
}

// openArt opens maps/m.x, beside a sheet and a secret. More is further names and texts.
func openArt(t *testing.T, text string, public func(gridmap.Marker) bool, more ...string) (*mapfile.File, art.Map) {
	t.Helper()
	files := fstest.MapFS{"maps/m.x": {Data: []byte(text)}, "art/Sheet.png": {Data: magenta()}, "secret.db": {Data: []byte("secret")}}
	for pair := range slices.Chunk(more, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	file, err := mapfile.Open(files, "maps/m.x", &mapfile.Options{Art: true, Public: public})
	if err != nil {
		t.Fatal(err)
	}
	var drawn art.Map
	if err := json.Unmarshal(file.Art["m.json"], &drawn); err != nil {
		t.Fatal(err)
	}
	return file, drawn
}

func tmx(image, body string) string {
	return `<map width="2" height="1" tilewidth="16" tileheight="16">
		<tileset firstgid="1" name="sheet" tilewidth="16" tileheight="16"><image ` + image + `/></tileset>
		<layer name="walls"><data encoding="csv">0,2</data></layer>` + body + `</map>`
}

const sheet = `source="..\art\sheet.png"`

func wantData(t *testing.T, l *art.Layer, want ...uint32) {
	t.Helper()
	if !slices.Equal(l.Data, want) {
		t.Errorf("layer %q has %v, want %v", l.Name, l.Data, want)
	}
}

func TestTMXAndJSONGiveTheSameArt(t *testing.T) {
	const tsx = `<tileset name="s" tilewidth="16" tileheight="16"><image source="sheet.png" width="32" height="32"/>
		<tile id="1"><properties><property name="collides" type="bool" value="true"/></properties>
		<animation><frame tileid="1" duration="90"/><frame tileid="9" duration="90"/></animation></tile></tileset>`
	fromTMX, drawn := openArt(t, `<map width="2" height="1" tilewidth="16" tileheight="16">
		<tileset firstgid="1" source="../art/s.tsx"/><group name="Above" opacity="0.5" offsetx="3">
		<layer name="a" visible="0"><data encoding="base64">AQAAAAIAAKA=</data></layer></group>
		<imagelayer name="sky"><image source="../art/sheet.png"/></imagelayer></map>`, nil, "art/s.tsx", tsx)
	fromJSON, _ := openArt(t, `{"width":2,"height":1,"tilewidth":16,"tileheight":16,"tilesets":[{"firstgid":1,"name":"s",
		"tilewidth":16,"tileheight":16,"image":"../art/sheet.png","imagewidth":32,"imageheight":32,"tiles":[{"id":1,
		"properties":[{"name":"collides","value":true}],"animation":[{"tileid":1,"duration":90}]}]}],
		"layers":[{"type":"group","name":"Above","opacity":0.5,"offsetx":3,"layers":[
		{"type":"tilelayer","name":"a","visible":false,"data":[1,2684354562]}]},
		{"type":"imagelayer","name":"sky","image":"../art/sheet.png"}]}`, nil)
	if !bytes.Equal(fromTMX.Art["m.json"], fromJSON.Art["m.json"]) || len(fromTMX.Art) != 2 {
		t.Fatalf("%d files:\n%s\n%s", len(fromTMX.Art), fromTMX.Art["m.json"], fromJSON.Art["m.json"])
	}
	group, set := drawn.Layers[0], drawn.Tilesets[0]
	inner := (*group.Layers)[0]
	wantData(t, inner, 1, 0xa0000002)
	if group.Opacity != 0.5 || group.OffsetX != 3 || inner.Visible || inner.Properties[0].Name != "above" {
		t.Errorf("the group is %+v, and holds %+v", group, inner)
	}
	if set.Count != 4 || set.Tiles[0].Properties[0].Value != true || len(set.Tiles[0].Animation) != 1 || drawn.Layers[1].Image != set.Image {
		t.Errorf("the tileset is %+v", set)
	}
}

func TestArtOfAnInfiniteShiftedMapLiesOnTheGrid(t *testing.T) {
	file, drawn := openArt(t, `<map infinite="1" tilewidth="16" tileheight="16">
		<tileset firstgid="1" tilewidth="16" tileheight="16"><image `+sheet+`/></tileset>
		<layer name="ground"><data encoding="csv"><chunk x="-4" y="-2" width="3" height="1">1,1,1</chunk></data></layer>
		<layer name="walls" offsetx="18"><data encoding="csv"><chunk x="-4" y="-2" width="1" height="1">2</chunk></data></layer>
		<objectgroup><object name="sign" x="-32" y="-32"/></objectgroup></map>`, func(gridmap.Marker) bool { return true })
	wantData(t, drawn.Layers[1], 0, 2, 0)
	sign := (*drawn.Layers[2].Objects)[0]
	if !file.Map.Blocked(1, 0) || drawn.Layers[1].OffsetX != 2 || sign.X != 32 || sign.Y != 0 || drawn.Markers[0].X != 2 {
		t.Errorf("%s", file.Art["m.json"])
	}
}

func TestOnlyChosenMarkersArePublic(t *testing.T) {
	text := tmx(sheet, `<objectgroup><object name="treasure" gid="3" y="16"/><object type="sign"/><object gid="4" y="16"/></objectgroup>
		<objectgroup name="walls"><object name="secret rock" template="rock.tx" x="16" y="16"/></objectgroup>`)
	const rock = `<template><tileset firstgid="1" source="r.tsx"/><object gid="2147483649"/></template>`
	const rocks = `<tileset objectalignment="top"><tile id="0"><image source="../art/sheet.png" width="32" height="32"/></tile></tileset>`
	text = strings.Replace(text, "<layer", `<tileset firstgid="9" source="r.tsx"/><layer`, 1)
	file, drawn := openArt(t, text, nil, "maps/rock.tx", rock, "maps/r.tsx", rocks)
	for _, word := range []string{"treasure", "sign", "secret"} {
		if bytes.Contains(file.Art["m.json"], []byte(word)) {
			t.Errorf("%s is public", word)
		}
	}
	scenery, wall := *drawn.Layers[1].Objects, (*drawn.Layers[2].Objects)[0]
	if len(scenery) != 1 || scenery[0].GID != 4 || wall.GID != art.FlipX+9 || wall.X != 0 || wall.Y != 48 {
		t.Errorf("the pictures are %+v and %+v", scenery, wall)
	}
	_, drawn = openArt(t, text, func(m gridmap.Marker) bool { return m.Type == "sign" }, "maps/rock.tx", rock, "maps/r.tsx", rocks)
	if len(drawn.Markers) != 1 || (*drawn.Layers[1].Objects)[0].Type != "sign" {
		t.Errorf("the markers are %+v", drawn.Markers)
	}
}

func TestMissingArtIsAWarningAndPlainSquares(t *testing.T) {
	for image, cause := range map[string]string{
		"gone.png":          "does not exist",
		"../secret.db":      "export it as PNG",
		"../../outside.png": "outside the file system",
		"pointer.png":       "damaged",
	} {
		file, drawn := openArt(t, tmx(`source="`+image+`" width="32" height="32"`, ""), nil, "maps/pointer.png", "secret")
		if warnings := strings.Join(file.Warnings, "\n"); !strings.Contains(warnings, cause) || !strings.Contains(warnings, "plain squares") {
			t.Errorf("%s: the warnings are %q", image, warnings)
		}
		wantData(t, drawn.Layers[0], 1, 2)
		for name, content := range file.Art {
			if bytes.Contains(content, []byte("secret")) {
				t.Errorf("%s: %s gives it away", image, name)
			}
		}
	}
	_, drawn := openArt(t, "P#\n#.", nil)
	wantData(t, drawn.Layers[0], 1, 2, 2, 1)
}

func TestATilesetThatTiledScalesToTheGridIsAWarning(t *testing.T) {
	for size, want := range map[string]bool{"8": true, "16": false} {
		text := strings.Replace(tmx(sheet, ""), `name="sheet" tilewidth="16"`, `tilerendersize="grid" tilewidth="`+size+`"`, 1)
		file, _ := openArt(t, text, nil)
		if strings.Contains(strings.Join(file.Warnings, "\n"), "its own size") != want {
			t.Errorf("with tiles of %s pixels the warnings are %q", size, file.Warnings)
		}
	}
}

func TestATransparentColourIsTakenOut(t *testing.T) {
	file, drawn := openArt(t, tmx(sheet+` trans="ff00ff"`, ""), nil)
	served, err := png.Decode(bytes.NewReader(file.Art[drawn.Tilesets[0].Image]))
	if err != nil {
		t.Fatal(err)
	}
	if _, _, _, alpha := served.At(5, 5).RGBA(); alpha != 0 {
		t.Errorf("alpha is %d", alpha)
	}
}

func TestLDtkTilesKeepTheirStackingFlipsAndNudges(t *testing.T) {
	const grid = `"__cWid":2,"__cHei":1,"__gridSize":16,"__tilesetDefUid":7`
	file, drawn := openArt(t, `{"defs":{"tilesets":[{"uid":7,"relPath":"../art/sheet.png","pxWid":32,"pxHei":32,"tileGridSize":16}]},
		"levels":[{"identifier":"m","layerInstances":[
		{"__identifier":"Leaves",`+grid+`,"__opacity":0.5,"gridTiles":[{"px":[16,0],"src":[16,0]}]},
		{"__identifier":"Things","__type":"Entities",`+grid+`,"entityInstances":[{"__identifier":"Chest"},{"__identifier":"Sign"}]},
		{"__identifier":"Walls","__type":"IntGrid",`+grid+`,"intGridCsv":[0,1],"autoLayerTiles":[
		{"px":[16,0],"src":[0,16]},{"px":[16,0],"src":[16,16],"f":3},{"px":[0,0],"src":[0,0],"a":0.25},{"px":[3,0],"src":[0,0]},{"px":[-9,0],"src":[0,0]}]}]}]}`,
		func(m gridmap.Marker) bool { return m.Type == "Sign" })
	walls, leaves := *drawn.Layers[0].Layers, drawn.Layers[2]
	wantData(t, walls[0], 0, 3)
	wantData(t, walls[1], 0, art.FlipX|art.FlipY|4)
	wantData(t, walls[2], 1, 0)
	wantData(t, leaves, 0, 2)
	wantData(t, walls[3], 1, 0)
	outside := (*walls[4].Objects)[0]
	if walls[2].Opacity != 0.25 || walls[3].OffsetX != 3 || outside.X != -9 || outside.Y != 16 ||
		leaves.Opacity != 0.5 || len(leaves.Properties) != 1 || len(walls[0].Properties) != 0 {
		t.Errorf("%s", file.Art["m.json"])
	}
	if bytes.Contains(file.Art["m.json"], []byte("Chest")) || (*drawn.Layers[1].Objects)[0].Type != "Sign" {
		t.Errorf("%s", file.Art["m.json"])
	}
}
