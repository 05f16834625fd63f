package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
)

const libraryModule = "github.com/gridtick/gridtick"

var libraryModuleLine = regexp.MustCompile(`(?m)^module ` + regexp.QuoteMeta(libraryModule) + `\s`)

// library is where a game gets gridtick: from a clone, or else as a published version.
type library struct {
	clone   string
	version string
}

// findLibrary prefers the named clone, then the one around the working folder, then this program's own source.
func findLibrary(named string) (library, error) {
	if named != "" {
		if !isClone(named) {
			return library{}, fmt.Errorf("-library %s is not a clone of gridtick: name the folder that holds its go.mod", named)
		}
		clone, err := filepath.Abs(named)
		return library{clone: clone}, err
	}
	here, _ := os.Getwd() // with no working folder there is no clone around it
	if clone := cloneAround(here); clone != "" {
		return library{clone: clone}, nil
	}
	// Only a module that Go has downloaded has a checksum.
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Path == libraryModule && build.Main.Sum != "" {
		return library{version: build.Main.Version}, nil
	}
	_, source, _, _ := runtime.Caller(0)
	if clone := cloneAround(filepath.FromSlash(source)); clone != "" {
		return library{clone: clone}, nil
	}
	return library{}, errors.New("the library was not found: name a clone of gridtick with -library PATH")
}

func cloneAround(path string) string {
	for filepath.IsAbs(path) && path != filepath.Dir(path) {
		if isClone(path) {
			return path
		}
		path = filepath.Dir(path)
	}
	return ""
}

func isClone(dir string) bool {
	text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	return err == nil && libraryModuleLine.Match(text)
}

// goMod returns the go.mod of a game that uses the library.
func (l library) goMod(name string) []byte {
	lines := []string{"module example.com/" + name, "go 1.26.0", "ignore node_modules"}
	if l.clone == "" {
		lines = append(lines, fmt.Sprintf("require %s %s", libraryModule, l.version))
	} else {
		lines = append(lines, fmt.Sprintf("require %s v0.0.0", libraryModule),
			fmt.Sprintf("replace %s => %q", libraryModule, filepath.ToSlash(l.clone)))
	}
	return []byte(strings.Join(lines, "\n\n") + "\n")
}

// goSum starts a game with the clone's checksums, so that what Go has cached needs no network.
func (l library) goSum() ([]byte, error) {
	if l.clone == "" {
		return nil, nil
	}
	return os.ReadFile(filepath.Join(l.clone, "go.sum"))
}
