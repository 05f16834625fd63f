//go:build !linux

package store

import "os"

func swapIn(spare, path string) error { return os.Rename(spare, path) }
