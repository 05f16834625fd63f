package mapfile

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridtick/gridtick/gridmap/internal/art"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

// tiledExtensions has the editor's own format first, and the one that it usually exports last.
var tiledExtensions = []string{".tmx", ".tmj", ".json"}

// OpenFolder opens the Tiled maps in a folder of fsys, such as the zones of a world. It returns them by their files'
// names, without the extension. It passes over other files and folders, also tilesets and templates. Of town.tmx and
// a town.json beside it, it takes the first, with a warning.
func OpenFolder(fsys fs.FS, folder string, opts *Options) (map[string]*File, error) {
	entries, err := fs.ReadDir(fsys, folder)
	if err != nil {
		return nil, err
	}
	files := map[string]*File{}
	for _, extension := range tiledExtensions {
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			hidden := strings.HasPrefix(entry.Name(), ".")
			if hidden || entry.IsDir() || !strings.EqualFold(path.Ext(name), extension) || isOtherJSON(fsys, name) {
				continue
			}
			if twin := files[art.Stem(name)]; twin != nil {
				twin.Warnings = append(twin.Warnings, fmt.Sprintf("%s has the same name, and is left out", name))
				continue
			}
			file, err := Open(fsys, name, opts)
			if err != nil {
				return nil, err
			}
			files[art.Stem(name)] = file
		}
	}
	return files, nil
}

// OpenFolderPath is [OpenFolder] for a path of the operating system, as [OpenPath] is for one map.
func OpenFolderPath(folder string, opts *Options) (map[string]*File, error) {
	return OpenFolder(source.Disk{}, filepath.ToSlash(folder), opts)
}

// isOtherJSON is false for a damaged file, which may be a map, so that opening it says what is wrong.
func isOtherJSON(fsys fs.FS, name string) bool {
	text, err := source.Read(fsys, name)
	if err != nil || !slices.Contains([]byte("{["), source.First(text)) {
		return false
	}
	var has struct {
		Layers seen `json:"layers"`
	}
	return source.First(text) == '[' || source.JSON(text, &has) == nil && !bool(has.Layers)
}
