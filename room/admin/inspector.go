package admin

import (
	"math"
	"net/http"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
)

const (
	maxListed  = 500
	answerTime = 2 * time.Second
)

type inspector struct{ rooms *room.Manager }

type roomSummary struct {
	ID         string `json:"id"`
	Kind       string `json:"kind"`
	Host       string `json:"host"`
	Players    int    `json:"players"`
	MaxPlayers int    `json:"maxPlayers"`
	Playing    bool   `json:"playing"`
}

type roomDetail struct {
	Tick    uint64   `json:"tick"`
	Members []member `json:"members"`
	Width   int      `json:"width"`
	Height  int      `json:"height"`
	Walls   []byte   `json:"walls"` // a bit for each cell, lowest first
	Marks   []mark   `json:"marks"`
}

type member struct {
	Name      string `json:"name"`
	Connected bool   `json:"connected"`
	Spectator bool   `json:"spectator"`
	Backlog   int    `json:"backlog"`
}

type mark struct {
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Label string  `json:"label"`
}

func (i inspector) serveList(w http.ResponseWriter, _ *http.Request) {
	all := i.rooms.Rooms()
	listed := []roomSummary{}
	for _, r := range all[:min(len(all), maxListed)] {
		listed = append(listed, roomSummary{r.ID, r.Kind, r.HostName, r.Players, r.MaxPlayers, r.Playing})
	}
	writeJSON(w, map[string]any{"rooms": listed, "total": len(all)})
}

func (i inspector) serveRoom(w http.ResponseWriter, request *http.Request) {
	r := i.rooms.Room(request.PathValue("id"))
	if r == nil {
		http.Error(w, "there is no such room", http.StatusNotFound)
		return
	}
	detail := roomDetail{Members: []member{}, Marks: []mark{}}
	scenes := make(chan room.Scene, 1)
	err := r.Post(func() { scenes <- look(r, &detail) })
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	select {
	case scene := <-scenes:
		detail.draw(scene)
		writeJSON(w, detail)
	case <-time.After(answerTime):
		http.Error(w, "the room does not answer", http.StatusGatewayTimeout)
	}
}

// look runs on the room's goroutine, so it only copies.
func look(r *room.Room, detail *roomDetail) room.Scene {
	detail.Tick = r.Tick()
	for _, p := range r.Members() {
		detail.Members = append(detail.Members, member{p.Name(), p.Connected(), p.Spectator(), p.Backlog()})
	}
	if game, ok := r.Game().(room.Inspector); ok {
		return game.Inspect()
	}
	return room.Scene{}
}

func (d *roomDetail) draw(scene room.Scene) {
	d.Width, d.Height = scene.Width, scene.Height
	d.Walls = make([]byte, (len(scene.Walls)+7)/8)
	for i, wall := range scene.Walls {
		if wall {
			d.Walls[i/8] |= 1 << (i % 8)
		}
	}
	for _, m := range scene.Marks {
		if sum := m.X + m.Y; !math.IsNaN(sum) && !math.IsInf(sum, 0) { // JSON has no such numbers
			d.Marks = append(d.Marks, mark(m))
		}
	}
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // it fails only if the reader has gone
}
