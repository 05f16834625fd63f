package mapfile_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gridtick/gridtick/gridmap/mapfile"
)

func TestAFolderGivesItsMapsAndNothingElse(t *testing.T) {
	const asJSON = `{"width":1,"height":1,"tilewidth":1,"tileheight":1,"layers":[{"name":"walls","data":[0]}]}`
	folder := fstest.MapFS{}
	for name, text := range map[string]string{
		"town.TMX": tmx(sheet, ""), "town.json": asJSON, "cave.json": "\ufeff" + asJSON, "old.tmx/house.tmj": asJSON,
		"tiles.json": "\ufeff" + `{"type":"tileset"}`, "types.json": "[]", "._town.tmx": "\x00", "notes.txt": "hello",
	} {
		folder["maps/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	files, err := mapfile.OpenFolder(folder, "maps", nil)
	if err != nil || len(files) != 2 || files["cave"] == nil {
		t.Fatal(files, err)
	}
	if town := files["town"]; town.Path != "maps/town.TMX" || !strings.Contains(fmt.Sprint(town.Warnings), "maps/town.json") {
		t.Errorf("the town is %+v", town)
	}
	folder["maps/cave.json"].Data = []byte(asJSON[:40])
	if _, err := mapfile.OpenFolder(folder, "maps", nil); !strings.HasPrefix(fmt.Sprint(err), "maps/cave.json") {
		t.Errorf("with a damaged map: %v", err)
	}
}
