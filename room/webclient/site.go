package webclient

import (
	"io/fs"
	"net/http"
)

// Site serves a game's page from the folder dir of files, and the library under /gridtick/. Give it the
// route "/". It panics if dir is not a valid name for [fs.Sub].
func Site(files fs.FS, dir string) http.Handler {
	page, err := fs.Sub(files, dir)
	if err != nil {
		panic("webclient: " + err.Error())
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(page))
	mux.Handle("/gridtick/", Handler())
	return mux
}
