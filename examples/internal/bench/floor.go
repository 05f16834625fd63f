//go:build linux

package bench

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The floor is in C because the same loop in Go measures a tenth higher, which would flatter us.
//
//go:embed floor/floor.c
var floorSource []byte

// floor builds the entrant that only reads and writes the sockets of 100 rooms of 4.
func (b *bench) floor(ctx context.Context) (entrant, error) {
	program := filepath.Join(b.dir, "floor")
	if err := os.WriteFile(program+".c", floorSource, 0o644); err != nil {
		return entrant{}, err
	}
	if err := command(ctx, "", "cc", "-O2", "-o", program, program+".c"); err != nil {
		return entrant{}, fmt.Errorf("the floor needs a C compiler: %w", err)
	}
	words := strings.Fields(fmt.Sprintln(b.cores[0], b.cores[1], 400, int(b.measure.Seconds())))
	return b.inChild(ctx, "floor", append([]string{program}, words...)), nil
}
