//go:build unix

package main

import (
	"context"
	"syscall"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/gridtick/gridtick/examples/zp2/internal/game"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/transport/webtransport"
)

var withLanes = []string{"-udp", "127.0.0.1:0", "-udp-always"}

func TestAPlayerHasALaneOnEachNodeThatItsRoomMovesTo(t *testing.T) {
	t.Parallel()
	flags := append([]string{"-nats", "nats://" + startNATS(t, &server.Options{})}, withLanes...)
	first := serve(t, flags...)
	ctx, cancel := context.WithTimeout(t.Context(), 2*patience)
	defer cancel()
	resumes := 0
	options := &client.Options{Lane: webtransport.Dial}
	options.Game.OnStart = func() { resumes++ }
	conn, err := client.Dial(ctx, first.url, options)
	must(t, err)
	defer conn.Close()
	c := sdk{conn, t, ctx}
	c.do(c.Create(client.Request{Name: "Ada"}))
	c.do(c.Ready(true))
	c.do(c.Start())
	must(t, netcode.SetInput(c.Game(), game.Input{}))
	c.playUntil(func() bool { return c.Lane().Open })
	seat := c.Room().PlayerID
	start := c.latest(seat).X

	serve(t, flags...)
	first.signal(syscall.SIGTERM)
	c.playUntil(func() bool { return resumes > 1 && c.Lane().Open })
	must(t, netcode.SetInput(c.Game(), game.Input{DX: 1}))
	c.playUntil(func() bool { return c.latest(seat).X > start+0.5 })
}

func TestClientsThatKnowNoLanesPlayOnAServerThatHasThem(t *testing.T) {
	t.Parallel()
	host, guest, _ := hostMixedGame(serve(t, withLanes...), nil)
	if me := guest.step(object{"dx": 1}); me.LastProcessedSeq != 1 || host.Lane().Open {
		t.Errorf("the plain client is %+v, and the other has %+v", me, host.Lane())
	}
}
