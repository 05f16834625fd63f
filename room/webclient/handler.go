package webclient

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"slices"
	"sync"
)

//go:embed src/*.js src/*/*.js
var sources embed.FS

// importPath matches a quoted path from one module to another. Its group is the file's name.
var importPath = regexp.MustCompile(`"\.\.?/(?:[\w-]+/)?([\w-]+\.js)"`)

// modules holds what is served, by file name. The sources lie in folders, but URLs are flat:
// a browser runs a module once for each URL that it has, so each must have exactly one.
var modules = sync.OnceValue(func() map[string][]byte {
	// The patterns are well formed and the files are embedded, so nothing here can fail.
	top, _ := fs.Glob(sources, "src/*.js")
	nested, _ := fs.Glob(sources, "src/*/*.js")
	byName := map[string][]byte{}
	for _, file := range slices.Concat(top, nested) {
		source, _ := sources.ReadFile(file)
		byName[path.Base(file)] = importPath.ReplaceAll(source, []byte(`"./$1"`))
	}
	return byName
})

// Handler serves the library's ES modules, of which index.js is the entry. It looks only
// at the last element of the path, so it works under any prefix without [http.StripPrefix].
// Browsers revalidate each module by its ETag, so an upgraded server never meets a stale client.
func Handler() http.Handler {
	return Files(modules())
}
