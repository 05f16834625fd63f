package main

import (
	"io"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAMistakeGetsOneLineAndAFailingExit(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer taken.Close()
	dir := t.TempDir()
	broken := writeFile(t, dir, "broken.json", "{\"width\": 4,\n \"height\": oops}")
	outside := writeFile(t, t.TempDir(), "outside.json", `{"width": 4, "height": 4, "walls": [{"x": 9, "y": 0}]}`)

	for _, mistake := range []struct{ args, mentions []string }{
		{[]string{"-addr", taken.Addr().String()}, []string{taken.Addr().String(), "-addr"}},
		{[]string{"-admin", taken.Addr().String()}, []string{taken.Addr().String(), "-admin"}},
		{[]string{"-map", broken}, []string{"broken.json", "line 2"}},
		{[]string{"-map", outside}, []string{"outside.json", "walls[0]"}},
		{[]string{"-map", filepath.Join(dir, "missing.tmx")}, []string{"missing.tmx"}},
		{[]string{mapFlag(t, "###", "###")}, []string{"level.txt", "wall"}},
		{[]string{"-maps", dir}, []string{"broken.json"}},
		{[]string{"-maps", broken}, []string{"-maps"}},
		{[]string{"-three", dir}, []string{"-three", "three.module.js"}},
		{[]string{"-solid", "walls"}, []string{"need -map"}},
		{[]string{"-also", "desks"}, []string{"-also", "need -map"}},
		{[]string{"-top"}, []string{"-top", "need -map"}},
		{[]string{"-max-players", "0"}, []string{"-max-players"}},
		{[]string{"-send-rate", "31"}, []string{"-send-rate", "30"}},
		{[]string{"-send-rate", "0"}, []string{"-send-rate"}},
		{[]string{"-view", "NaN"}, []string{"-view"}},
		{[]string{"-lag", "150"}, []string{"-lag"}},
		{[]string{"-loss", "200"}, []string{"-loss", "100"}},
		{[]string{"-udp", "4433"}, []string{"-udp", "port"}},
		{[]string{"-udp-always"}, []string{"need -udp"}},
		{[]string{"-udp", "127.0.0.1:0", "-udp-url", "node1:4433"}, []string{"-udp", "https://"}},
		{[]string{"-drain", "-1s"}, []string{"-drain"}},
		{[]string{"-max-connections", "0"}, []string{"-max-connections"}},
		{[]string{"-max-per-address", "-1"}, []string{"-max-per-address"}},
		{[]string{"-proxies", "nginx"}, []string{"-proxies", "10.0.0.0/8"}},
		{[]string{"-colour"}, []string{"-colour"}},
		{[]string{"level.json"}, []string{"level.json", "port"}},
		{[]string{"9000"}, []string{"not both"}},
	} {
		p := launch(t, append([]string{"-addr", "127.0.0.1:0"}, mistake.args...)...)
		code, said := p.exitCode(), p.stderr.String()
		lacks := func(word string) bool { return !strings.Contains(said, word) }
		if code == 0 || strings.Count(said, "\n") != 1 || slices.ContainsFunc(mistake.mentions, lacks) || p.stdout.String() != "" {
			t.Errorf("%v: exit %d and %q, want one line with %q", mistake.args, code, said, mistake.mentions)
		}
	}
}

func TestHelpListsTheFlagsAndSucceeds(t *testing.T) {
	t.Parallel()
	if p := launch(t, "-h"); p.exitCode() != 0 || !strings.Contains(p.stdout.String(), "-max-players") {
		t.Errorf("-h printed %q", &p.stdout)
	}
}

func TestTheAddressMayBeABarePort(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"": ":8080", "9000": ":9000", "-lag 1s 9000": ":9000", "-addr 9000": ":9000", "-addr [::1]:7": "[::1]:7",
	} {
		if s, err := parseFlags(strings.Fields(args), io.Discard); err != nil || s.addr != want {
			t.Errorf("%q gave %+v and %v, want %s", args, s, err, want)
		}
	}
}

func TestAnyPathGetsThePageOrAnUpgrade(t *testing.T) {
	t.Parallel()
	server := serve(t)
	for path, want := range map[string][2]string{
		"/":                  {"text/html", "<title>ZP2"},
		"/some/where?room=A": {"text/html", "<title>ZP2"},
		"/index.html":        {"text/html", "<title>ZP2"},
		"/package.json":      {"text/html", "<title>ZP2"},
		"/main.js":           {"text/javascript", "openLobby"},
		"/menus.css":         {"text/css", ":root"},
		"/gridtick/index.js": {"text/javascript", "connect"},
		"/three/source.json": {"application/json", "-three off"},
		"/healthz":           {"text/plain", "ok"},
	} {
		status, contentType, body := server.get(path)
		if status != http.StatusOK || !strings.HasPrefix(contentType, want[0]) || !strings.Contains(body, want[1]) {
			t.Errorf("GET %s: %d %s %.60q", path, status, contentType, body)
		}
		if _, err := server.upgrade(path, nil); err != nil {
			t.Errorf("upgrading at %s: %v", path, err)
		}
	}
}

func TestOriginAddsToTheOwnOriginAndLocalhost(t *testing.T) {
	t.Parallel()
	strict, wider, open := serve(t), serve(t, "-origin", "a.example, https://*.b.example"), serve(t, "-origin", "*")
	for origin, want := range map[string][3]bool{
		strict.url:              {true, true, true},
		"http://localhost:5173": {true, true, true},
		"http://a.example":      {false, true, true},
		"https://x.b.example":   {false, true, true},
		"https://c.example":     {false, false, true},
	} {
		for i, server := range []*process{strict, wider, open} {
			if _, err := server.upgrade("/", http.Header{"Origin": {origin}}); (err == nil) != want[i] {
				t.Errorf("server %d, origin %s: %v", i, origin, err)
			}
		}
	}
}

func TestLagDelaysInputsByARoundTrip(t *testing.T) {
	t.Parallel()
	c, _ := serve(t, "-lag", "140ms").playAlone()
	// Counted in the game's ticks, with room for those that a busy machine skips.
	slowest := 0.0
	for seq := range uint64(3) {
		sent := c.next("game_state").Data.GameTime
		c.send("player_input", object{"seq": seq + 1})
		applied := c.await("game_state", func(m serverMessage) bool { return m.Data.Players[0].LastProcessedSeq > seq })
		slowest = max(slowest, applied.Data.GameTime-sent)
	}
	if slowest < 0.12 {
		t.Errorf("an input took %g s of game time", slowest)
	}
}

func TestMapTakesOtherFormatsWithSolidAndLevel(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	tmx := writeFile(t, dir, "town.tmx", `<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
		<layer name="collision" width="3" height="1"><data encoding="csv">1,0,0</data></layer>
		<layer name="hedges" width="3" height="1"><data encoding="csv">0,0,1</data></layer></map>`)
	level := func(name, cells string) string {
		return `{"identifier": "` + name + `", "pxWid": 24, "pxHei": 8, "layerInstances": [{"__identifier": "Collisions",
			"__type": "IntGrid", "__cWid": 3, "__cHei": 1, "__gridSize": 8, "intGridCsv": [` + cells + `]}]}`
	}
	ldtk := writeFile(t, dir, "world.ldtk",
		`{"jsonVersion": "1.5.3", "defs": {"layers": []}, "levels": [`+level("One", "1,0,0")+`,`+level("Two", "0,0,1")+`]}`)

	for wallAt, choices := range map[int][][]string{
		0: {{"-map", tmx}, {"-map", ldtk}},
		2: {{"-map", tmx, "-solid", "hedges"}, {"-map", ldtk, "-level", "Two"}},
	} {
		for _, args := range choices {
			if _, started := serve(t, args...).playAlone(); slices.Index(started.Data.MapData[0], 1) != wallAt {
				t.Errorf("%v gave %v", args, started.Data.MapData)
			}
		}
	}
}

func TestAlsoAddsALayerToTheWallsAndTopOpensABridge(t *testing.T) {
	t.Parallel()
	tmx := writeFile(t, t.TempDir(), "river.tmx", `<map orientation="orthogonal" width="4" height="1" tilewidth="8" tileheight="8">
		<tileset firstgid="1" name="tiles" tilewidth="8" tileheight="8" tilecount="3" columns="3">
			<tile id="1"><properties><property name="collision" type="bool" value="true"/></properties></tile>
			<tile id="2"><properties><property name="collision" type="bool" value="false"/></properties></tile>
		</tileset>
		<layer name="ground" width="4" height="1"><data encoding="csv">2,2,1,1</data></layer>
		<layer name="planks" width="4" height="1"><data encoding="csv">0,3,0,0</data></layer>
		<layer name="desks" width="4" height="1"><data encoding="csv">0,0,1,0</data></layer></map>`)

	for flags, want := range map[string][]int{"": {0, 1}, "-also desks": {0, 1, 2}, "-top": {0}, "-top -also desks": {0, 2}} {
		_, started := serve(t, append([]string{"-map", tmx}, strings.Fields(flags)...)...).playAlone()
		var walls []int
		for x, cell := range started.Data.MapData[0] {
			if cell == 1 {
				walls = append(walls, x)
			}
		}
		if !slices.Equal(walls, want) {
			t.Errorf("with %q the walls are at %v, want %v", flags, walls, want)
		}
	}
}

func TestPlainClientsGetOtherTerrainAsWallOrFloor(t *testing.T) {
	t.Parallel()
	if _, started := serve(t, mapFlag(t, "P7#Z")).playAlone(); !slices.Equal(started.Data.MapData[0], []int{2, 0, 1, 3}) {
		t.Errorf("mapData is %v", started.Data.MapData)
	}
}
