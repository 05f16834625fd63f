//go:build !linux

package bench

import "log"

// Main explains that the benchmark cannot run here.
func Main(Game) { log.Fatal("the benchmark needs Linux, for /proc and taskset") }
