package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle is how long the files must rest before a build, since an editor saves in several steps.
const settle = 100 * time.Millisecond

var (
	codeTypes = strings.Fields(".go .mod .sum .work")
	dataTypes = strings.Fields(".tmx .tmj .tsx .tsj .tx .tj .ldtk .ldtkl .map .json .txt .png")
	pageTypes = strings.Fields(".html .css .js .mjs .ts .jsx .tsx .json .png .jpg .jpeg .gif .webp .svg .glb .ogg .mp3 .wav .woff2")
)

// change says which sorts of file have changed.
type change struct{ code, data, page bool }

func (c change) with(other change) change {
	return change{code: c.code || other.code, data: c.data || other.data, page: c.page || other.page}
}

func changeOf(path string) change {
	name := filepath.Base(path)
	if strings.HasPrefix(name, ".") || strings.HasSuffix(name, "_test.go") {
		return change{}
	}
	ext := strings.ToLower(filepath.Ext(name))
	return change{
		code: slices.Contains(codeTypes, ext),
		data: slices.Contains(dataTypes, ext),
		page: slices.Contains(pageTypes, ext),
	}
}

// watcher reports the changes beneath a folder. Those that nobody has taken yet are merged.
type watcher struct {
	*fsnotify.Watcher
	root    string
	changes chan change
}

func watchFolder(root string) (*watcher, error) {
	files, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files (%w): close other programs that watch them", err)
	}
	w := &watcher{Watcher: files, root: root, changes: make(chan change)}
	if _, err := w.addTree(root); err != nil {
		w.Close()
		return nil, fmt.Errorf("cannot watch this folder (%w): run this in the game's own", err)
	}
	go w.run()
	return w, nil
}

// addTree watches the folders at and beneath a path, and returns the sorts of file there.
func (w *watcher) addTree(top string) (found change, err error) {
	err = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case !entry.IsDir():
			found = found.with(changeOf(path))
			return nil
		case path != w.root && isGenerated(entry.Name()):
			return filepath.SkipDir
		}
		return w.Add(path)
	})
	return found, err
}

func isGenerated(folder string) bool {
	return strings.HasPrefix(folder, ".") || folder == "node_modules" || folder == "dist"
}

func (w *watcher) run() {
	var pending change
	var settled <-chan time.Time
	var report chan change // nil until pending has settled
	for {
		var changed change
		select {
		case event, open := <-w.Events:
			if !open {
				return
			}
			changed = w.changeIn(event)
		case _, open := <-w.Errors:
			if !open {
				return
			}
			changed = change{code: true, data: true, page: true} // events were lost
		case <-settled:
			report = w.changes
		case report <- pending:
			pending = change{}
			report = nil
		}
		if changed != (change{}) {
			pending = pending.with(changed)
			settled = time.After(settle)
			report = nil
		}
	}
}

func (w *watcher) changeIn(event fsnotify.Event) change {
	switch {
	case event.Has(fsnotify.Create):
		found, _ := w.addTree(event.Name) // a folder that cannot be read cannot be built either
		return found
	case event.Op == fsnotify.Chmod:
		return change{}
	}
	return changeOf(event.Name)
}
