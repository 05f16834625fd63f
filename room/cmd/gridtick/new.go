package main

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const newUsage = `Usage: gridtick new [flags] DIR

Makes a small predicted game in DIR, with a Tiled map and a test. It overwrites no file.

`

// The starter is a package of this module, so that it is compiled, linted and tested with the library.
//
//go:embed internal/starter all:internal/phaser
var templates embed.FS

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

func newGame(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	f := newFlags(newUsage, stderr)
	clone := f.String("library", "", "the `path` of a clone of gridtick (default the one that this command is from)")
	phaser := f.Bool("phaser", false, "make the page with Vite, TypeScript and Phaser, which need Node.js")
	install := f.Bool("install", true, "fetch what the game needs, and build its page")
	dir, err := parseOperand(f, args)
	if err != nil {
		return err
	}
	if dir == "" {
		return errors.New("name a folder for the game, as in: gridtick new mygame")
	}
	lib, err := findLibrary(*clone)
	if err != nil {
		return err
	}
	files, err := gameFiles(dir, lib, *phaser)
	if err != nil {
		return err
	}

	steps := [][]string{{"go", "mod", "tidy"}}
	names := slices.Sorted(maps.Keys(files))
	if *phaser {
		steps = append(steps, []string{"npm", "install"}, []string{"npm", "run", "build"})
		names = append(names, "package-lock.json", "node_modules", "dist") // npm writes these
	}
	for _, step := range steps {
		if err := needTool(step[0]); err != nil && *install {
			return err
		}
	}
	if err := checkFree(dir, names); err != nil {
		return err
	}
	for name, content := range files {
		if err := writeNew(filepath.Join(dir, name), content); err != nil {
			return err
		}
	}

	for *install && len(steps) > 0 {
		fmt.Fprintln(stderr, strings.Join(steps[0], " "))
		if err := runTool(ctx, dir, steps[0]...); err != nil {
			return fmt.Errorf("%w\nThe game is written. Mend that, and go on with:\n%s", err, nextSteps(dir, steps))
		}
		steps = steps[1:]
	}
	fmt.Fprintf(stdout, "The game is in %s. To play it:\n%s", dir, nextSteps(dir, steps))
	return nil
}

func nextSteps(dir string, steps [][]string) string {
	if strings.ContainsAny(dir, " \t") {
		dir = `"` + dir + `"`
	}
	text := "\n  cd " + dir + "\n"
	for _, step := range steps {
		text += "  " + strings.Join(step, " ") + "\n"
	}
	return text + "  go run .    # or \"gridtick dev\", which restarts it on each change\n"
}

// gameFiles returns the content of each file, by its name in the game's folder.
func gameFiles(dir string, lib library, phaser bool) (map[string][]byte, error) {
	files := template("internal/starter")
	if phaser {
		delete(files, "web/game.js")
		maps.Copy(files, template("internal/phaser"))
		// The server embeds what Vite has built, and not its source.
		files["main.go"] = bytes.Replace(files["main.go"], []byte("level.tmx web"), []byte("level.tmx dist"), 1)
		files["main.go"] = bytes.Replace(files["main.go"], []byte(`"web"`), []byte(`"dist"`), 1)
	}
	path, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	name := notInName.ReplaceAllString(strings.ToLower(filepath.Base(path)), "-")
	files["go.mod"] = lib.goMod(cmp.Or(strings.Trim(name, "-"), "game"))
	files["go.sum"], err = lib.goSum()
	return files, err
}

func template(root string) map[string][]byte {
	files := map[string][]byte{}
	// The files are embedded, so nothing here can fail.
	_ = fs.WalkDir(templates, root, func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			files[strings.TrimPrefix(path, root+"/")], _ = templates.ReadFile(path)
		}
		return nil
	})
	return files
}

// checkFree looks at every name first, so that a refusal leaves no half of a game behind.
func checkFree(dir string, names []string) error {
	for _, name := range names {
		path := filepath.Join(dir, name)
		_, err := os.Lstat(path)
		if err == nil {
			return fmt.Errorf("%s exists, so nothing was written: name another folder", path)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("nothing was written (%w): name another folder", err)
		}
	}
	return nil
}

func writeNew(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
