package webclient_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gridtick/gridtick/room/webclient"
)

func TestFilesServesOnlyItsFilesAndLetsNoImageRunAScript(t *testing.T) {
	handler := webclient.Files(map[string][]byte{"my town.json": []byte("{}"), "tiles.svg": []byte("<svg/>")})
	for target, want := range map[string]string{
		"/art/my%20town.json": "application/json",
		"/art/tiles.svg":      "image/svg+xml",
		"/art/":               "",
		"/art/../files.go":    "",
	} {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest(http.MethodGet, target, nil))
		if want == "" && w.Code != http.StatusNotFound {
			t.Errorf("%s: status %d", target, w.Code)
		}
		if want != "" && (w.Header().Get("Content-Type") != want || w.Header().Get("Content-Security-Policy") != "sandbox") {
			t.Errorf("%s: headers %v", target, w.Header())
		}
	}
}
