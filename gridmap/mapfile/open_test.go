package mapfile_test

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/maptest"
	"github.com/gridtick/gridtick/gridmap/mapfile"
)

// arenas are one map in every format.
var arenas = map[string]mapfile.Format{
	"arena.tmx": mapfile.Tiled, "arena.tmj": mapfile.Tiled, "arena.ldtk": mapfile.LDtk,
	"arena.json": mapfile.ZP2, "arena.txt": mapfile.ASCII, "arena.map": mapfile.MovingAI,
}

const arenaGrid = "###### #P.#.# #..#Z# #....# ######"

func fixture(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(path.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func try(text string, opts *mapfile.Options) (*mapfile.File, error) {
	return mapfile.Open(maptest.Files("a", text), "a", opts)
}

func open(t *testing.T, text string) *mapfile.File {
	t.Helper()
	file, err := try(text, nil)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func encoded(e encoding.Encoding) func(string) string {
	return func(text string) string {
		saved, _ := e.NewEncoder().String(text)
		return saved
	}
}

var wholeNumber = regexp.MustCompile(`([\s"\[,:]\d+)([\s"\]},])`)

var waysToSave = map[string]func(string) string{
	"clean":             func(s string) string { return s },
	"byte order mark":   encoded(unicode.UTF8BOM),
	"UTF-16LE":          encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
	"UTF-16BE":          encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
	"UTF-16LE, no mark": encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)),
	"UTF-16BE, no mark": encoded(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
	"UTF-32LE":          encoded(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)),
	"UTF-32BE":          encoded(utf32.UTF32(utf32.BigEndian, utf32.UseBOM)),
	"Windows-1252": func(s string) string {
		return encoded(charmap.Windows1252)(strings.Replace(s, "UTF-8", "windows-1252", 1))
	},
	"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
	"CRLF twice":       strings.NewReplacer("\n", "\r\r\n").Replace,
	"CR":               strings.NewReplacer("\n", "\r").Replace,
	"blank lines":      func(s string) string { return "\n\n" + s + "\n \n\t\n" },
	"no last line end": strings.TrimSpace,
	"DOS end mark":     func(s string) string { return s + "\x1a" },
	"trailing space":   strings.NewReplacer("\n", " \t\n").Replace,
	"indented":         func(s string) string { return "\t" + strings.ReplaceAll(s, "\n", "\n\t") },
	"backslashes":      strings.NewReplacer(`="../tilesets/`, `="..\tilesets\`, ` "../tilesets/`, ` "..\\tilesets\\`).Replace,
	"letter case":      strings.NewReplacer("stone.tsx", "Stone.TSX", "Spawn Point", "SPAWN POINT", "collides", "Collides", "Terrain", "TERRAIN").Replace,
	"5.0":              func(s string) string { return wholeNumber.ReplaceAllString(s, "$1.0$2") },
}

func TestAFileAsPeopleSaveItGivesTheSameMap(t *testing.T) {
	for name, format := range arenas {
		for way, save := range waysToSave {
			t.Run(name+"/"+way, func(t *testing.T) {
				files := maptest.Files("maps/ARENA.DAT", save(fixture(t, "maps/"+name)), "tilesets/stone.tsx", save(fixture(t, "tilesets/stone.tsx")))
				file, err := mapfile.Open(files, "maps/ARENA.DAT", nil)
				if err != nil {
					t.Fatal(err)
				}
				if file.Format != format || file.Rule == "" {
					t.Errorf("format %q, rule %q", file.Format, file.Rule)
				}
				checkArena(t, file)
			})
		}
	}
}

func checkArena(t *testing.T, file *mapfile.File) {
	t.Helper()
	if file.Format == mapfile.MovingAI { // which cannot mark spawns
		noSpawns := strings.NewReplacer("P", ".", "Z", ".")
		maptest.Grid(t, gridmap.MustRows(strings.Fields(noSpawns.Replace(file.Map.String()))...), noSpawns.Replace(arenaGrid))
		return
	}
	maptest.Grid(t, file.Map, arenaGrid)
	maptest.Warned(t, file.Warnings)
	if file.Format == mapfile.Tiled || file.Format == mapfile.LDtk {
		if door := file.Map.Markers()[2]; door.Name != "Café" || door.X != 3 || door.Y != 3 || door.Properties["cost"] != "5" {
			t.Errorf("the door is %+v", door)
		}
	}
}

func TestAPathMayReachATilesetOutsideTheWorkingFolder(t *testing.T) {
	t.Chdir("testdata/maps")
	here, _ := os.Getwd()
	for _, name := range []string{"arena.tmx", "../maps/arena.tmj", here + "/arena.tmx"} {
		file, err := mapfile.OpenPath(name, nil)
		if err != nil {
			t.Fatal(err)
		}
		checkArena(t, file)
	}
	_, err := mapfile.Open(os.DirFS("."), "arena.tmx", nil)
	maptest.Refused(t, err, "../tilesets/stone.tsx", "outside the file system")
}

func TestAPathThatIsNoFileIsExplained(t *testing.T) {
	_, err := mapfile.OpenPath("testdata/none.tmx", nil)
	if maptest.Refused(t, err, "testdata/none.tmx: "); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v is not fs.ErrNotExist", err)
	}
	_, err = mapfile.OpenPath("testdata", nil)
	maptest.Refused(t, err, "folder")
}

func TestOptionsReachTheImporters(t *testing.T) {
	for _, c := range []struct {
		name  string
		opts  mapfile.Options
		walls int
	}{
		{"arena.tmx", mapfile.Options{Solid: []string{"ground"}}, 30},
		{"arena.tmx", mapfile.Options{Solid: []string{"ground"}, Property: "collides"}, 20},
		{"arena.ldtk", mapfile.Options{Level: "cellar"}, 2},
		{"arena.ldtk", mapfile.Options{Solid: []string{"entities"}}, 1},
		{"arena.ldtk", mapfile.Options{Values: []string{"2"}}, 0},
		{"arena.txt", mapfile.Options{Solid: []string{""}}, 20},
	} {
		file, err := mapfile.OpenPath("testdata/maps/"+c.name, &c.opts)
		if err != nil {
			t.Fatal(err)
		}
		if got := maptest.Walls(file.Map); got != c.walls {
			t.Errorf("%s with %+v has %d walls; want %d", c.name, c.opts, got, c.walls)
		}
	}
}

func TestAnOptionThatTheFormatLacksIsAnError(t *testing.T) {
	for flag, opts := range map[string]mapfile.Options{
		"-solid": {Solid: []string{"a"}}, "-property": {Property: "a"}, "-level": {Level: "a"}, "-value": {Values: []string{"1"}},
		"-also": {Also: []string{"a"}}, "-top": {Top: true}, "-cost": {Cost: "a"}, "-speed": {Speed: "a"}, "-edges": {Edges: true},
	} {
		_, err := try("#.", &opts)
		maptest.Refused(t, err, "a: the ascii format has no", flag)
	}
}

func FuzzOpen(f *testing.F) {
	for name := range arenas {
		f.Add(fixture(f, "maps/"+name))
	}
	f.Add(waysToSave["UTF-16LE"]("#P\r\n.Z"))
	f.Fuzz(func(t *testing.T, text string) {
		file, err := try(text, nil)
		maptest.Sound(t, "a", err, func() *gridmap.Map { return file.Map })
	})
}
