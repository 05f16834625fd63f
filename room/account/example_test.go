package account_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/account"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/store"
)

func ExampleNewGuests() {
	ctx := context.Background()
	kept := new(store.Memory) // a folder or a database, to outlast the process
	rooms := room.NewManager(nil)

	guests, err := account.NewGuests(ctx, kept, nil)
	if err != nil {
		panic(err)
	}
	http.Handle("/guest", guests)
	http.Handle("/ws", lobby.Handler(rooms, &lobby.Options{Auth: guests.Auth}))
}

func ExampleGuests_bot() {
	ctx := context.Background()
	token, err := client.GuestToken(ctx, "http://localhost:8080/guest")
	if err != nil {
		panic(err)
	}
	bot, err := client.Dial(ctx, "ws://localhost:8080/ws", &client.Options{Token: token})
	if err != nil {
		panic(err)
	}
	bot.Close()
}

func ExampleAny() {
	ctx := context.Background()
	rooms := room.NewManager(nil)
	guests, err := account.NewGuests(ctx, new(store.Memory), nil)
	if err != nil {
		panic(err)
	}

	issuer, err := account.NewIssuer(ctx, account.IssuerOptions{
		Issuer:   "https://login.example.com/",
		Audience: "my-game",
		JWKS:     "https://login.example.com/.well-known/jwks.json",
	})
	if err != nil {
		panic(err)
	}
	http.Handle("/ws", lobby.Handler(rooms, &lobby.Options{Auth: account.Any(issuer.Auth, guests.Auth)}))
}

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
