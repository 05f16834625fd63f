package webclient

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"path"
	"time"
)

// Files serves files by name, such as a map's art from mapfile.File.Art, and nothing else. Like [Handler] it looks only
// at the last element of the path, and browsers revalidate what they have. Do not change the files afterwards.
func Files(files map[string][]byte) http.Handler {
	etags := map[string]string{}
	for name, content := range files {
		sum := sha256.Sum256(content)
		etags[name] = fmt.Sprintf(`"%x"`, sum[:12])
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			w.Header().Set("Allow", "GET, HEAD")
			http.Error(w, "method not allowed", http.StatusMethodNotAllowed)
			return
		}
		_, name := path.Split(r.URL.Path)
		content, found := files[name]
		if !found {
			http.NotFound(w, r)
			return
		}
		if path.Ext(name) == ".js" {
			// Not left to the system's MIME table: browsers refuse a module served as anything else.
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		} else {
			// An SVG that is opened by itself could run a script, and read the site's tokens.
			w.Header().Set("Content-Security-Policy", "sandbox")
		}
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", etags[name])
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	})
}
