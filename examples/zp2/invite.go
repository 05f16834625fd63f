package main

import (
	"errors"
	"net/http"

	"github.com/gridtick/gridtick/room"
)

// checkInvite answers 410 for a room that is known to be gone, so that the page
// does not offer it. Only a join can tell the rest, such as whether it is full.
func checkInvite(rooms *room.Manager) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id := r.FormValue("room")
		node, err := rooms.Directory().Locate(r.Context(), id)
		gone := errors.Is(err, room.NotFound)
		if err == nil && node == "" { // it would be on this node
			gone = rooms.Room(id) == nil
		}
		w.Header().Set("Cache-Control", "no-store")
		if gone {
			w.WriteHeader(http.StatusGone)
		}
	}
}
