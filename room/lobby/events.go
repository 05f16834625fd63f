package lobby

import (
	"fmt"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
)

// Notify implements room.Codec.
func (k *codec) Notify(c *room.Client, e room.Event) {
	switch {
	case e.Type == room.Idle:
		if !k.relayed && k.sentFor == "" {
			k.sendList(c, sharedListAge)
		}
	case e.Type == room.Refused:
		k.tellSeatLost(c, k.lobby.rooms.WhySeatLost(e.Token))
		k.answer(c, e.Reason)
	case k.sdk:
		k.notifySDK(c, e)
	default:
		k.notifyPlain(c, e)
	}
	if k.sentFor != "" {
		k.watchRedirected(c, e)
	}
}

// notifyPlain keeps to the five types that a plain client knows, and hides
// spectators from it.
func (k *codec) notifyPlain(c *room.Client, e room.Event) {
	switch e.Type {
	case room.Entered:
		k.sendState(c)
		k.answer(c, nil)
	case room.MemberJoined, room.MemberReady, room.MemberLeft, room.MemberSeated:
		if !e.Player.Spectator() {
			k.sendState(c)
		}
	case room.GameEnded:
		k.sendState(c)
	case room.Exited:
		if e.Reason != room.Left {
			k.send(c, "error", putOut(e.Reason))
		}
		k.sendList(c, k.listAgeAfter(e.Reason))
	default:
	}
}

// putOut tells a plain client why it is no longer in its room.
func putOut(why room.Reason) lobbymsg.Error {
	return explain(fmt.Errorf("%w: you are out of the room: %s", room.NotInRoom, string(why)))
}

// notifySDK sends changes to one member alone, so that a large room does not
// send its whole roster to everybody on each join.
func (k *codec) notifySDK(c *room.Client, e room.Event) {
	switch e.Type {
	case room.Connected:
		k.send(c, "hello", k.lobby.hello())
	case room.Entered:
		k.send(c, "seat", k.lobby.seat(e))
		state := k.state(c)
		state.LastEnded = e.Number
		k.send(c, "room_state", state)
		k.answer(c, nil)
	case room.MemberJoined, room.MemberReady, room.MemberDropped, room.MemberResumed:
		sendNews(c, &k.lobby.member, "member", describeMember(e.Player))
	case room.MemberSeated:
		sendNews(c, &k.lobby.member, "member", describeMember(e.Player))
		if e.Player == c.Player() {
			k.sendState(c)
		}
	case room.SentOn:
		k.send(c, "transfer", lobbymsg.Redirect{URL: e.Text, Token: e.Token})
	case room.DrainBegan:
		k.send(c, "draining", nil)
	case room.MemberLeft:
		sendNews(c, &k.lobby.left, "member_left", lobbymsg.Left{ID: e.Player.ID(), Reason: string(e.Reason)})
	case room.RoomChanged:
		k.sendState(c)
	case room.Chatted:
		k.send(c, "chat", lobbymsg.Chat{PlayerID: e.Player.ID(), Name: e.Player.Name(), Text: e.Text, Number: e.Number})
	case room.GameEnded:
		result, err := json.Marshal(e.Result)
		if err != nil {
			c.Player().Room().Logger().Error("the game's result is not JSON", "error", err)
			result = []byte("null")
		}
		k.send(c, "game_ended", lobbymsg.GameEnded{Result: result, Number: e.Number})
		k.sendState(c)
	case room.Exited:
		k.send(c, "left", lobbymsg.Left{Reason: string(e.Reason)})
		k.sendList(c, k.listAgeAfter(e.Reason))
	default:
	}
}

func (l *Lobby) hello() lobbymsg.Hello {
	hello := lobbymsg.Hello{Build: l.build()}
	for _, kind := range l.rooms.Kinds() {
		choices := map[string][]string{}
		if kind.Choices != nil {
			for name, values := range kind.Choices() {
				choices[name] = append([]string{}, values...) // never null
			}
		}
		hello.Kinds = append(hello.Kinds, lobbymsg.Kind{Name: kind.Name, MaxPlayers: kind.MaxPlayers, Choices: choices})
	}
	return hello
}

func (l *Lobby) seat(e room.Event) lobbymsg.Seat {
	seat, name := lobbymsg.Seat{Token: e.Token}, e.Player.Room().Info().Kind
	for _, kind := range l.rooms.Kinds() {
		if kind.Name == name && e.Token != "" {
			seat.ResumeSeconds = kind.ResumeWindow.Seconds()
		}
	}
	return seat
}

func (k *codec) sendState(c *room.Client) { k.send(c, "room_state", k.state(c)) }

func (k *codec) state(c *room.Client) lobbymsg.RoomState {
	me := c.Player()
	r := me.Room()
	info := r.Info()
	state := lobbymsg.RoomState{
		RoomID: info.ID, IsHost: r.Host() == me, PlayerID: me.ID(),
		Kind: info.Kind, Phase: phase(info), Private: info.Private,
		MaxPlayers: info.MaxPlayers, Properties: info.Properties,
	}
	if host := r.Host(); host != nil {
		state.HostID = host.ID()
	}
	for _, p := range r.Members() {
		if k.sdk || !p.Spectator() {
			state.Players = append(state.Players, describeMember(p))
		}
	}
	return state
}

func describeMember(p *room.Player) lobbymsg.Member {
	return lobbymsg.Member{
		ID: p.ID(), Name: p.Name(), Ready: p.Ready(), Connected: p.Connected(), Spectator: p.Spectator(), Bot: p.Bot(),
	}
}

func phase(info room.Info) string {
	if info.Playing {
		return lobbymsg.Playing
	}
	return lobbymsg.Waiting
}
