package webclient

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"
)

func TestSiteServesThePageAndTheLibraryAndNothingBesideThem(t *testing.T) {
	site := Site(fstest.MapFS{"web/index.html": {}, "level.txt": {}}, "web")
	for path, want := range map[string]int{"/": 200, "/gridtick/index.js": 200, "/level.txt": 404} {
		response := httptest.NewRecorder()
		site.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
		if response.Code != want {
			t.Errorf("%s got status %d, want %d", path, response.Code, want)
		}
	}
}
