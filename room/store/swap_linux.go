package store

import (
	"os"

	"golang.org/x/sys/unix"
)

// swapIn puts spare in path's place, and keeps the old file as the next spare. Making and deleting a file for each
// write would double its cost in CPU.
func swapIn(spare, path string) error {
	err := unix.Renameat2(unix.AT_FDCWD, spare, unix.AT_FDCWD, path, unix.RENAME_EXCHANGE)
	if err != nil { // there is no old file, or the file system cannot exchange
		return os.Rename(spare, path)
	}
	return nil
}
