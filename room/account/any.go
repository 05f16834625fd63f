package account

import (
	"errors"
	"net/http"

	"github.com/gridtick/gridtick/room"
)

// Any returns an auth hook that takes the identity from the first of the hooks that accepts the request.
func Any(hooks ...func(*http.Request) (room.Identity, error)) func(*http.Request) (room.Identity, error) {
	return func(r *http.Request) (room.Identity, error) {
		refusals := errors.New("account: no hook accepts the request")
		for _, hook := range hooks {
			identity, err := hook(r)
			if err == nil {
				return identity, nil
			}
			refusals = errors.Join(refusals, err)
		}
		return room.Identity{}, refusals
	}
}
