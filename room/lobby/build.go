package lobby

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"sync"
)

// ownBuild is the checksum of the running program, which changes with its code and its embedded pages.
// It is "" if the file cannot be read.
var ownBuild = sync.OnceValue(func() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	program, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer program.Close()
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, program)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%08x", sum.Sum32())
})

// build is "" on a server with no store, where a restart ends every game anyway.
func (l *Lobby) build() string {
	if l.options.Build != "" || l.rooms.Store() == nil {
		return l.options.Build
	}
	return ownBuild()
}
