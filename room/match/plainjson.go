package match

import (
	"errors"
	"fmt"

	"github.com/goccy/go-json"

	"github.com/gridtick/gridtick/netcode"
)

// A jsonEncoder writes the snapshots of one server, on that server's goroutine. In each tick it encodes an entity once
// for all who see it, and once more for its owner.
type jsonEncoder struct {
	server   *netcode.Server
	tick     uint64
	shared   map[netcode.ID]json.RawMessage
	entities []json.RawMessage
}

type jsonSnapshot struct {
	Tick         uint64            `json:"tick"`
	Acknowledged uint64            `json:"lastProcessedSeq"`
	Self         netcode.ID        `json:"self"`
	State        map[string]any    `json:"state"`
	Entities     []json.RawMessage `json:"entities"`
}

type jsonEntity struct {
	ID    netcode.ID     `json:"id"`
	Kind  string         `json:"kind"`
	Owner string         `json:"owner,omitempty"`
	State map[string]any `json:"state"`
}

func newJSONEncoder(server *netcode.Server) *jsonEncoder {
	return &jsonEncoder{server: server, shared: map[netcode.ID]json.RawMessage{}, entities: []json.RawMessage{}}
}

// snapshot returns all that the peer saw in its last Update, under the fields' wire names:
//
//	{"tick": 7, "lastProcessedSeq": 5, "self": 1, "state": {},
//	 "entities": [{"id": 1, "kind": "player", "owner": "p1", "state": {"x": 2.5, "y": 2.5}}]}
func (e *jsonEncoder) snapshot(p *netcode.Peer) ([]byte, error) {
	if tick := e.server.Tick() - 1; tick != e.tick {
		e.tick = tick
		clear(e.shared)
	}
	e.entities = e.entities[:0]
	for replica := range p.Visible() {
		encoded, err := e.entity(replica, replica.Owner() != "" && replica.Owner() == p.PlayerID())
		if err != nil {
			return nil, err
		}
		e.entities = append(e.entities, encoded)
	}
	return json.Marshal(jsonSnapshot{e.tick, p.Acknowledged(), p.Controlled(), e.server.State().Map(), e.entities})
}

func (e *jsonEncoder) entity(r *netcode.Replica, owned bool) (encoded json.RawMessage, err error) {
	if owned {
		return json.Marshal(jsonEntity{r.ID(), r.Kind(), r.Owner(), r.Value().Map()})
	}
	encoded = e.shared[r.ID()]
	if encoded == nil {
		encoded, err = json.Marshal(jsonEntity{r.ID(), r.Kind(), r.Owner(), r.Public()})
		e.shared[r.ID()] = encoded
	}
	return encoded, err
}

// parseInput reads an object with a whole number "seq" and the fields of I, by their JSON names in any letter case.
// Missing fields are zero. Numbers may be huge: [netcode.Input.Push] clamps them.
func parseInput[I any](data []byte) (seq uint64, input I, err error) {
	var numbered struct {
		Seq *uint64 `json:"seq"`
	}
	err = json.Unmarshal(data, &numbered)
	if err != nil || numbered.Seq == nil {
		return 0, input, errors.New(`an input is an object with a whole number "seq"`)
	}
	var parsed I
	err = json.Unmarshal(data, &parsed)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return 0, input, fmt.Errorf("the input's field %s has the wrong type", wrong.Field)
	} else if err != nil {
		return 0, input, errors.New("a field of the input has the wrong type or is out of range")
	}
	return *numbered.Seq, parsed, nil
}
