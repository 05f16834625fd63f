package wasmbuild_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/gridtick/gridtick/room/webclient/wasmbuild"
)

// This compiles a step program, and asks for it as a page's loadStep("/step/") does.
func Example() {
	step, err := wasmbuild.Build(context.Background(), "../testdata/idle")
	if err != nil {
		panic(err)
	}
	response := httptest.NewRecorder()
	step.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/step/step.wasm", nil))
	fmt.Println(response.Code, response.Header().Get("Content-Type"))
	// Output: 200 application/wasm
}
