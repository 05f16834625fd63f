package lobby

import (
	"errors"
	"fmt"
	"net/netip"
	"time"

	json "github.com/goccy/go-json"
	"golang.org/x/time/rate"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// codec is one connection's side of the lobby protocol.
type codec struct {
	lobby    *Lobby
	identity room.Identity
	address  netip.Prefix // zero if it is unknown
	sdk      bool
	request  uint64 // the id of the request being answered, or 0
	entering bool   // the answer waits for an Entered or Refused event
	lists    listAllowance
	changes  *rate.Limiter

	// With many nodes:
	untakenSeats *rate.Limiter
	openRelay    func(url, token string) error // nil unless the client is plain and can be relayed
	relayed      bool                          // the client is in a room on another node
	sentFor      string                        // the seat token that let a redirected client in, until it has that seat
	connected    time.Time
}

// Receive implements room.Codec.
func (k *codec) Receive(c *room.Client, m transport.Message) {
	if k.sdk && !m.Text {
		if err := c.Deliver(m); err != nil {
			k.answer(c, err)
		}
		return
	}
	err := k.dispatch(c, m)
	if !k.entering {
		k.answer(c, err)
	}
}

func (k *codec) dispatch(c *room.Client, m transport.Message) error {
	if !m.Text {
		return fmt.Errorf("%w: messages are text frames", room.BadMessage)
	}
	var e lobbymsg.Envelope
	if err := json.Unmarshal(m.Data, &e); err != nil || e.Type == "" {
		return fmt.Errorf(`%w: a message is a JSON object with a string "type"`, room.BadMessage)
	}
	if k.sdk && len(e.ID) > 0 {
		if err := json.Unmarshal(e.ID, &k.request); err != nil {
			return fmt.Errorf(`%w: "id" is a whole number`, room.BadMessage)
		}
	}
	if !k.mayAsk(e.Type) {
		return expel(c)
	}
	handle := plainRequests[e.Type]
	if k.sdk && sdkRequests[e.Type] != nil {
		handle = sdkRequests[e.Type]
	}
	if handle != nil {
		if changesRoom[e.Type] && !k.mayChangeRoom() {
			return fmt.Errorf("%w: too many requests; wait a moment", transport.RateLimited)
		}
		return handle(k, c, e.Data)
	}
	if p := c.Player(); e.Type == "player_input" || p != nil && p.Room().Game() != nil {
		return c.Deliver(m)
	}
	return room.UnknownType
}

// changesRoom holds the requests that every member hears of. Unlimited, one
// client could fill the others' queues until they were dropped. Leaving is
// always allowed, since it needs a join first.
var changesRoom = map[string]bool{
	"join_room": true, "quick_match": true, "ready": true, "set_properties": true, "start_game": true, "take_seat": true,
}

const changesBurst, changesPerSecond = 100, 20

func (k *codec) mayChangeRoom() bool {
	if k.changes == nil {
		k.changes = rate.NewLimiter(changesPerSecond, changesBurst)
	}
	return k.changes.Allow()
}

type handler func(k *codec, c *room.Client, data []byte) error

// with decodes a request's data for its handler.
func with[T any](handle func(*codec, *room.Client, T) error) handler {
	return func(k *codec, c *room.Client, data []byte) error {
		var value T
		if len(data) > 0 {
			if err := json.Unmarshal(data, &value); err != nil {
				return badData(err)
			}
		}
		return handle(k, c, value)
	}
}

func badData(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("%w: the field %s has the wrong type", room.BadMessage, wrong.Field)
	}
	return fmt.Errorf(`%w: "data" is not an object with fields of the right types`, room.BadMessage)
}

type nothing struct{}

// A plain client's requests have their own types, because the SDK's further
// fields are unknown to it and must be ignored whatever they hold.
type (
	plainCreate struct {
		PlayerName string `json:"playerName"`
	}
	plainJoin struct {
		PlayerName string `json:"playerName"`
		RoomID     string `json:"roomId"`
	}
)

var plainRequests = map[string]handler{
	"create_room": with(func(k *codec, c *room.Client, d plainCreate) error {
		return k.enter(c, room.Request{Name: d.PlayerName})
	}),
	"join_room": with(func(k *codec, c *room.Client, d plainJoin) error {
		return k.join(c, lobbymsg.Enter{PlayerName: d.PlayerName, RoomID: d.RoomID})
	}),
	"leave_room": with(func(_ *codec, c *room.Client, _ nothing) error { return c.Leave() }),
	"start_game": with(func(_ *codec, c *room.Client, _ nothing) error { return c.Start() }),
	"ready":      with(func(k *codec, c *room.Client, _ nothing) error { return k.ready(c, lobbymsg.Ready{}) }),
	"room_list": with(func(k *codec, c *room.Client, _ nothing) error {
		k.sendList(c, k.lists.maxAge())
		return nil
	}),
}

var sdkRequests = map[string]handler{
	"create_room": with(func(k *codec, c *room.Client, d lobbymsg.Enter) error {
		return k.enter(c, room.Request{
			Name: d.PlayerName, BrowserKey: d.BrowserKey, Kind: d.Kind, Properties: d.Properties, Private: d.Private,
		})
	}),
	"quick_match": with(func(k *codec, c *room.Client, d lobbymsg.Enter) error {
		return k.enter(c, room.Request{
			Name: d.PlayerName, BrowserKey: d.BrowserKey, Kind: d.Kind, Properties: d.Properties, QuickMatch: true,
		})
	}),
	"join_room": with((*codec).join),
	"room_list": with((*codec).listOrPage),
	"resume":    with((*codec).resume),
	"ready":     with((*codec).ready),
	"take_seat": with(func(_ *codec, c *room.Client, _ nothing) error { return c.TakeSeat() }),
	"kick":      with(func(_ *codec, c *room.Client, d lobbymsg.Kick) error { return c.Kick(d.PlayerID) }),
	"chat":      with(func(_ *codec, c *room.Client, d lobbymsg.Chat) error { return c.Chat(d.Text) }),
	"set_properties": with(func(_ *codec, c *room.Client, d lobbymsg.SetProperties) error {
		return c.SetProperties(d.Properties)
	}),
	"ping": func(k *codec, c *room.Client, _ []byte) error {
		k.send(c, "pong", nil)
		return nil
	},
}

func (k *codec) ready(c *room.Client, d lobbymsg.Ready) error {
	if d.Ready != nil {
		return c.SetReady(*d.Ready)
	}
	return c.SetReady(c.Player() == nil || !c.Player().Ready())
}
