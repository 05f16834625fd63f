package game

import (
	"bytes"
	"fmt"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/ecs"
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/transport"
)

type envelope[T any] struct {
	Type string `json:"type"`
	Data T      `json:"data"`
}

type gameStarted struct {
	PlayerID string          `json:"playerId"`
	MapData  json.RawMessage `json:"mapData"`
	Players  []introduction  `json:"players"`
}

type gameState struct {
	Players  []progress `json:"players"`
	GameTime float64    `json:"gameTime"`
}

type standing struct {
	ID     string  `json:"id"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Angle  float64 `json:"angle"`
	Health int     `json:"health"`
}

type introduction struct {
	standing
	Name  string `json:"name"`
	Color string `json:"color"`
}

type progress struct {
	standing
	LastProcessedSeq uint64 `json:"lastProcessedSeq"`
}

// plainDialect writes ZP2's JSON messages for the clients that asked for no subprotocol.
type plainDialect struct {
	*session
	limitedView bool

	mapData     json.RawMessage
	state       envelope[gameState]
	encoded     bytes.Buffer
	encodedTick uint64 // of the game_state in encoded, or 0
}

func (d *plainDialect) sendStart(to *match.Player) {
	if d.mapData == nil {
		d.mapData = mapData(d.match.Map())
	}
	started := gameStarted{PlayerID: to.ID(), MapData: d.mapData}
	for _, p := range d.match.Players() {
		look := ecs.Get[RenderInfo](&d.world, entityOf(p))
		started.Players = append(started.Players,
			introduction{d.progressOf(p).standing, look.Name, fmt.Sprintf("#%06x", look.Color)})
	}
	var message bytes.Buffer
	encode(&message, envelope[gameStarted]{"game_started", started})
	to.Send(transport.Message{Text: true, Data: message.Bytes()})
}

// sendState encodes once a tick, unless each player has a view of its own.
func (d *plainDialect) sendState(to *match.Player) {
	if tick := d.match.Room().Tick(); d.limitedView || tick != d.encodedTick {
		players := d.state.Data.Players[:0]
		for replica := range to.Visible() {
			players = append(players, d.progressOf(d.match.Controller(replica.ID())))
		}
		d.state = envelope[gameState]{"game_state", gameState{players, float64(tick) / float64(d.match.Room().TickRate())}}
		encode(&d.encoded, &d.state)
		d.encodedTick = tick
	}
	to.Send(transport.Message{Text: true, Data: d.encoded.Bytes()})
}

func (d *plainDialect) progressOf(p *match.Player) progress {
	player := d.players.Get(entityOf(p))
	return progress{standing{p.ID(), player.X, player.Y, player.Angle, player.Points}, p.Acknowledged()}
}

// mapData keeps to ZP2's four cell values: other terrain is a wall or floor.
func mapData(m *gridmap.Map) json.RawMessage {
	rows := make([][]uint16, m.Height()) // bytes would be written as base64
	for y := range rows {
		rows[y] = make([]uint16, m.Width())
		for x := range rows[y] {
			if cell := m.At(x, y); m.Blocked(x, y) {
				rows[y][x] = uint16(gridmap.Wall)
			} else if cell == gridmap.PlayerSpawn || cell == gridmap.ZombieSpawn {
				rows[y][x] = uint16(cell)
			}
		}
	}
	var data bytes.Buffer
	encode(&data, rows)
	return data.Bytes()
}

func encode(into *bytes.Buffer, value any) {
	into.Reset()
	if err := json.NewEncoder(into).Encode(value); err != nil {
		panic(err) // every number in the state is finite
	}
	into.Truncate(into.Len() - len("\n"))
}
