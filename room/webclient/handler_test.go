package webclient_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/gridtick/gridtick/room/webclient"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m)
}

func request(t *testing.T, method, target, etag string) *httptest.ResponseRecorder {
	t.Helper()
	r := httptest.NewRequestWithContext(t.Context(), method, target, nil)
	r.Header.Set("If-None-Match", etag)
	w := httptest.NewRecorder()
	webclient.Handler().ServeHTTP(w, r)
	return w
}

// Two files of one name would fail here too, since only one of them can be served.
func TestEveryModuleIsServedUnderAnyPrefix(t *testing.T) {
	top, _ := filepath.Glob("src/*.js")
	nested, _ := filepath.Glob("src/*/*")
	if len(top) == 0 || len(nested) == 0 {
		t.Fatal("no modules found")
	}
	folders := regexp.MustCompile(`"\.\.?/([a-z]+/)?([a-z0-9-]+\.js")`)
	for _, file := range slices.Concat(top, nested) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		want := folders.ReplaceAllString(string(source), `"./$2`)
		for _, prefix := range []string{"/", "/gridtick/", "/game/", "/static/v2/net/"} {
			w := request(t, http.MethodGet, prefix+filepath.Base(file), "")
			if w.Body.String() != want || w.Header().Get("Content-Type") != "text/javascript; charset=utf-8" {
				t.Errorf("%s under %s: status %d, headers %v", file, prefix, w.Code, w.Header())
			}
		}
	}
}

// A page may import any of these beside index.js, and must get the instance that index.js uses.
func TestEveryReleasedModuleKeepsItsOneURL(t *testing.T) {
	released := strings.Fields(`bits blend client composites dial draw-clock emitter engine errors
		event-tally game grid index keyboard link-meter map-log predictor ray replay replay-controls
		replay-file room sampler scalars scene schema seat-store session snapshot socket step-clock
		track wasm-step welcome`)
	imports := regexp.MustCompile(`from "([^"]+)";`)
	for _, name := range released {
		w := request(t, http.MethodGet, "/gridtick/"+name+".js", "")
		if w.Code != http.StatusOK {
			t.Errorf("%s.js: status %d", name, w.Code)
		}
		for _, match := range imports.FindAllStringSubmatch(w.Body.String(), -1) {
			folder, file := path.Split(match[1])
			status := request(t, http.MethodGet, "/gridtick/"+file, "").Code
			if folder != "./" || status != http.StatusOK {
				t.Errorf("%s.js imports %s, which is not served beside it", name, match[1])
			}
		}
	}
}

func TestOnlyAnUnchangedModuleIsNotSentAgain(t *testing.T) {
	etag := request(t, http.MethodGet, "/index.js", "").Header().Get("ETag")
	for target, want := range map[string]int{"/index.js": http.StatusNotModified, "/client.js": http.StatusOK} {
		if got := request(t, http.MethodGet, target, etag).Code; got != want {
			t.Errorf("%s with the ETag of index.js: status %d, want %d", target, got, want)
		}
	}
}

func TestNothingButModulesIsServed(t *testing.T) {
	for _, target := range []string{"/", "/gridtick/", "/gridtick/..", "/gridtick/../handler.go", "/package.json", "/index.js/"} {
		if got := request(t, http.MethodGet, target, "").Code; got != http.StatusNotFound {
			t.Errorf("%s: status %d, want 404", target, got)
		}
	}
	if got := request(t, http.MethodPost, "/index.js", "").Code; got != http.StatusMethodNotAllowed {
		t.Errorf("POST: status %d, want 405", got)
	}
}
