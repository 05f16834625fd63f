package account_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room/account"
	"github.com/gridtick/gridtick/room/store"
)

// A server mounts guests at /guest, and gives guests.Auth to its lobby. Here both are called as a client would.
func ExampleGuests() {
	guests, err := account.NewGuests(context.Background(), new(store.Memory), nil)
	if err != nil {
		panic(err)
	}

	response := httptest.NewRecorder()
	guests.ServeHTTP(response, httptest.NewRequest(http.MethodPost, "/guest", nil))
	var answer struct{ Token string }
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		panic(err)
	}

	request := httptest.NewRequest(http.MethodGet, "/ws", nil)
	request.Header.Set("Authorization", "Bearer "+answer.Token)
	identity, err := guests.Auth(request)
	fmt.Println(identity.ID[:6], err)
	// Output: guest- <nil>
}
