package store_test

import (
	"context"
	"fmt"
	"os"

	"github.com/gridtick/gridtick/room/store"
)

// Of two writers who start from the same version, only the first succeeds.
func Example() {
	dir, err := os.MkdirTemp("", "state")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	folder, err := store.OpenFolder(dir)
	if err != nil {
		panic(err)
	}
	defer folder.Close()

	ctx := context.Background()
	version, _, _ := folder.Put(ctx, "scores", "best", []byte("10"), 0)
	_, first, _ := folder.Put(ctx, "scores", "best", []byte("12"), version)
	_, second, _ := folder.Put(ctx, "scores", "best", []byte("11"), version)
	best, _, _ := folder.Get(ctx, "scores", "best")
	fmt.Println(first, second, string(best))
	// Output: true false 12
}
