package main

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/gridtick/gridtick/examples/zp2/internal/game"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/client"
)

// sdk is the Go client, predicting with the game's step.
type sdk struct {
	*client.Client
	t   *testing.T
	ctx context.Context
}

func (p *process) dialSDK() sdk {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	p.t.Cleanup(cancel)
	c, err := client.Dial(ctx, p.url, nil)
	must(p.t, err)
	p.t.Cleanup(c.Close)
	must(p.t, client.Predict(c, game.Step))
	return sdk{c, p.t, ctx}
}

func (c sdk) do(call *client.Call) {
	c.t.Helper()
	must(c.t, call.Wait(c.ctx))
}

func (c sdk) playUntil(done func() bool) {
	c.t.Helper()
	for !done() {
		must(c.t, c.Update())
		must(c.t, c.Sleep(c.ctx, 10*time.Millisecond))
	}
}

// latest returns a player as the server last sent it, or the zero Player.
func (c sdk) latest(playerID string) (p game.Player) {
	for e := range c.Game().Known() {
		if e.Owner() == playerID {
			must(c.t, netcode.Decode(e.Latest(), &p))
		}
	}
	return p
}

// hostMixedGame starts a game of an SDK host and a plain guest.
func hostMixedGame(server *process, properties map[string]string) (sdk, *plain, serverMessage) {
	host, guest := server.dialSDK(), server.dial()
	host.do(host.Create(client.Request{Name: "Ada", Properties: properties}))
	guest.join(host.Room().ID, "Bo")
	guest.send("ready", nil)
	guest.sync()
	host.do(host.Chat("which a plain client must not get"))
	host.do(host.Ready(true))
	host.do(host.Start())
	host.playUntil(func() bool { return host.Game().Me() != nil })
	return host, guest, guest.next("game_started")
}

func TestAPlainAndAnSDKClientSeeTheSameGame(t *testing.T) {
	t.Parallel()
	server := serve(t)
	host, guest, started := hostMixedGame(server, nil)
	hostID := host.Room().PlayerID
	spectator := server.dialSDK()
	spectator.do(spectator.Spectate(host.Room().ID, "Cy"))
	if !slices.Equal(names(started), []string{"Ada", "Bo"}) {
		t.Errorf("the plain client started with %s", started.raw)
	}

	bo := guest.step(object{"dx": -0.3, "dy": 0.77, "aimX": 3.21, "aimY": 9.87})
	host.playUntil(func() bool { return host.latest(guest.id).X == bo.X })
	if seen := host.latest(guest.id); seen.Y != bo.Y || seen.Angle != bo.Angle || seen.Look.Name != "Bo" {
		t.Errorf("the SDK client sees %+v, and the plain one %+v", seen, bo)
	}

	must(t, netcode.SetInput(host.Game(), game.Input{DX: -1}))
	host.playUntil(func() bool { return host.latest(hostID).X < 1.41 })
	m := guest.await("game_state", func(m serverMessage) bool {
		ada, _ := m.player(hostID)
		return ada.X == host.latest(hostID).X
	})
	if len(m.Data.Players) != 2 {
		t.Errorf("a spectator shows in %s", m.raw)
	}
}

func TestAGameWithAPlainClientCannotBeEnded(t *testing.T) {
	t.Parallel()
	host, guest, _ := hostMixedGame(serve(t), nil)
	var outcome error
	answered := false
	must(t, game.End.Call(host.Game(), struct{}{}, func(_ struct{}, err error) { outcome, answered = err, true }))
	host.playUntil(func() bool { return answered })
	if !errors.Is(outcome, netcode.ErrRefused) {
		t.Errorf("the command gave %v", outcome)
	}
	guest.step(object{"dx": 1})
}

func TestTheHostPicksAMapFromTheStore(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFile(t, dir, "default.json", `{"width": 5, "height": 4}`)
	server := serve(t, "-maps", dir)
	writeFile(t, dir, "saved later.json", `{"width": 7, "height": 3}`)

	if got := server.dialSDK().Kinds()[0].Choices["map"]; !slices.Equal(got, []string{"default", "saved later"}) {
		t.Errorf("the choices are %q", got)
	}
	host, _, started := hostMixedGame(server, map[string]string{"map": "saved later"})
	if host.World().Width() != 7 || len(started.Data.MapData[0]) != 7 {
		t.Errorf("the picked map is %d wide for the host, and %s", host.World().Width(), started.raw)
	}
	if _, started := server.playAlone(); len(started.Data.MapData[0]) != 5 {
		t.Errorf("a plain host got %s, want the store's default", started.raw)
	}
	stranger := server.dialSDK()
	if stranger.Create(client.Request{Properties: map[string]string{"map": "../other"}}).Wait(stranger.ctx) == nil {
		t.Error("a map that is not in the store was accepted")
	}
}

func TestViewLimitsWhatBothKindsOfClientGet(t *testing.T) {
	t.Parallel()
	host, guest, started := hostMixedGame(serve(t, "-view", "2.5", mapFlag(t, "P..P")), nil)
	if m := guest.next("game_state"); len(m.Data.Players) != 1 || len(started.Data.Players) != 2 {
		t.Errorf("three cells apart: %s after %s", m.raw, started.raw)
	}
	if seen := host.latest(guest.id); seen.Points != 0 {
		t.Errorf("three cells apart the host sees %+v", seen)
	}
	for range 4 {
		guest.step(object{"dx": -1})
	}
	guest.await("game_state", func(m serverMessage) bool { return len(m.Data.Players) == 2 })
	host.playUntil(func() bool { return host.latest(guest.id).Points == 100 })
}
