package game

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/gridtick/gridtick/gridmap"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// corridor is a map of seven cells in a row, of which the last is a wall. Players start in the first.
func corridor(objects ...string) string {
	return `<map width="7" height="1" tilewidth="1" tileheight="1"><layer name="walls"><data encoding="csv">0,0,0,0,0,0,1</data></layer>
		<objectgroup><object name="start"/>` + strings.Join(objects, "") + `</objectgroup></map>`
}

func object(class string, x int) string {
	return fmt.Sprintf(`<object name="%s %d" type="%[1]s" x="%[2]d"/>`, class, x)
}

func doorAt(x int, zone, to string) string {
	return fmt.Sprintf(`<object name="door %d" type="door" x="%[1]d" width="1" height="1"><properties>
		<property name="map" value="%s"/><property name="to" value="%s"/></properties></object>`, x, zone, to)
}

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestADoorToNowhereNamesTheFileAndTheObject(t *testing.T) {
	for door, cause := range map[string]string{
		doorAt(3, "moon", "start"): `"map" is "moon"`,
		doorAt(3, "", "start"):     `"map" is ""`,
		doorAt(3, "town", "attic"): `"to" is "attic"`,
		doorAt(3, "town", ""):      `"to" is ""`,
		doorAt(3, "cave", "far"):   `outside`,
	} {
		_, err := OpenMaps(folderOf(t, map[string]string{"town.tmx": corridor(), "cave.tmx": corridor(door, `<object name="far" x="9"/>`)}))
		for _, want := range []string{"cave.tmx", `"door 3"`, cause} {
			if !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%v does not say %s", err, want)
			}
		}
	}
}

func TestAFolderNeedsATownAndADoorMayNameAFile(t *testing.T) {
	files := map[string]string{"cave.TMX": corridor()}
	if _, err := OpenMaps(folderOf(t, files)); !strings.Contains(fmt.Sprint(err), "no town.tmx") {
		t.Errorf("without a town: %v", err)
	}
	files["town.tmx"] = corridor(doorAt(1, "../maps/cave.tmx", "start"))
	if all := must(OpenMaps(folderOf(t, files))); len(all.levels) != 2 {
		t.Errorf("the zones are %v", all.levels)
	}
}

func TestEverythingInTheBuiltInMapsCanBeReachedAndDrawn(t *testing.T) {
	all := must(OpenMaps(""))
	for _, zone := range []string{"town", "house", "cave"} {
		l := all.levels[zone]
		regions := gridmap.NewRegions(l.grid)
		for _, marker := range l.grid.Markers() {
			if !is(marker, "sign") && !regions.Connected(gridmap.PointAt(l.grid.Spawn(0)), middle(marker)) {
				t.Errorf("%s: %+v cannot be reached", zone, marker)
			}
		}
		if art := all.Art[zone+".json"]; art == nil || bytes.Contains(art, []byte("plain squares")) || bytes.Contains(art, []byte(`"coin"`)) {
			t.Errorf("%s lacks art, or gives its coins away", zone)
		}
	}
}
