//go:build linux

package bench

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

//go:embed colyseus/*.js colyseus/*.json
var peerSource embed.FS

const zp2Package = "github.com/gridtick/gridtick/examples/zp2"

// prepare builds the real server and bots, and picks a core for each.
func (b *bench) prepare(ctx context.Context) error {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return err
	}
	if allowed.Count() < 2 {
		return errors.New("the server and the bots need a core each")
	}
	for core, found := 0, 0; found < len(b.cores); core++ {
		if allowed.IsSet(core) {
			b.cores[found] = strconv.Itoa(core)
			found++
		}
	}
	return command(ctx, "", "go", "build", "-o", b.dir, zp2Package, zp2Package+"/load")
}

// installPeer installs Colyseus outside the checkout, at the lock file's versions.
func (b *bench) installPeer(ctx context.Context) error {
	if b.peerDir != "" {
		return nil
	}
	version, err := exec.CommandContext(ctx, b.node, "-p", "parseInt(process.versions.node)").Output()
	if major, _ := strconv.Atoi(strings.TrimSpace(string(version))); err != nil || major < 22 {
		return errors.New("the Colyseus peer needs Node 22 or later: name one with -node")
	}
	source, err := fs.Sub(peerSource, "colyseus")
	if err != nil {
		return err
	}
	b.peerDir = filepath.Join(b.dir, "colyseus")
	if err := os.CopyFS(b.peerDir, source); err != nil {
		return err
	}
	return command(ctx, b.peerDir, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline")
}

func command(ctx context.Context, dir string, words ...string) error {
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(words, " "), err, output)
	}
	return nil
}

// worldRows draws the map of colyseus/rules.js, with spawns scattered at random
// as the peer scatters its players.
func worldRows(side, spawns int) []string {
	cells := make([][]byte, side)
	for y := range cells {
		cells[y] = []byte(strings.Repeat(".", side))
		for x := range side {
			if x == 0 || y == 0 || x == side-1 || y == side-1 || y%8 == 4 && x%8 >= 3 && x%8 <= 5 {
				cells[y][x] = '#'
			}
		}
	}
	for random := rand.New(rand.NewPCG(1, 1)); spawns > 0; {
		if cell := &cells[random.IntN(side)][random.IntN(side)]; *cell == '.' {
			*cell = 'P'
			spawns--
		}
	}
	rows := make([]string, side)
	for y := range rows {
		rows[y] = string(cells[y])
	}
	return rows
}
