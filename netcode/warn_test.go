package netcode

import (
	"strings"
	"testing"
)

func TestEachFieldThatIsCutIsNamedOnce(t *testing.T) {
	type note struct {
		Text string `net:"bytes=2"`
	}
	type pack struct {
		Notes []note `net:"len=1"`
	}
	type motto struct {
		Text string `net:"bytes=2"`
	}
	var warnings []string
	states := NewState[pack]()
	said := NewEvent[note]("said")
	options := ServerOptions{Constants: motto{"abc"}, Warn: func(problem string) { warnings = append(warnings, problem) }}
	server, err := NewServer(&options, states, said)
	must(t, err)
	said.Broadcast(server, note{"ab"})
	for range 2 {
		states.Set(server, &pack{[]note{{"abc"}, {}}})
		said.Broadcast(server, note{"aé"})
	}
	want := []string{"motto.Text is longer than its bytes=2", "pack.Notes.Text is", "pack.Notes is longer than its len=1", "note.Text is"}
	if len(warnings) != len(want) {
		t.Fatalf("got %q", warnings)
	}
	for i := range want {
		if !strings.Contains(warnings[i], want[i]) {
			t.Errorf("got %q, want %q", warnings[i], want[i])
		}
	}
}

func TestShowingAClientTooManyEntitiesIsLoggedOnce(t *testing.T) {
	var warnings []string
	dots := NewKind[bang]("dot")
	server, err := NewServer(&ServerOptions{Warn: func(problem string) { warnings = append(warnings, problem) }}, dots)
	must(t, err)
	peer := server.Join("ada")
	peer.Connect()
	c := NewClient(nil)
	for i, count := range []ID{131072, 131073, 131074} {
		for id := range count {
			dots.Put(server, id+1, "", &bang{})
		}
		server.Commit()
		peer.Update(server.Replicas(), nil, func(message []byte) { err = c.Receive(0, message) })
		if len(warnings) != min(i, 1) || (err != nil) != (i == 1) {
			t.Fatalf("with %d entities: %q and %v", count, warnings, err)
		}
	}
	if !strings.Contains(warnings[0], `player "ada" is shown 131073 entities`) {
		t.Error(warnings[0])
	}
}
