package replay

import (
	"slices"

	"github.com/goccy/go-json"
)

// An index is what one pass over a file finds.
type index struct {
	info Info
	// entries are where playing can begin: the first tick, and then each keyframe.
	entries []entry
	present map[string]int // by id, the place in info.Players
}

type entry struct {
	tick   uint64
	offset int64
}

// scan reads up to the end record. After an error, the index holds what came before it.
func (x *index) scan(file *records) error {
	x.present = map[string]int{}
	defer x.settlePlayers()
	for {
		t, payload, err := file.next()
		if err != nil {
			return err
		}
		ok := x.add(t, payload, file.start)
		if !ok {
			return file.damaged("a record is malformed or out of order")
		}
		if t == endRecord {
			return nil
		}
	}
}

func (x *index) add(t recordType, payload []byte, offset int64) (ok bool) {
	if t < infoRecord || t > endRecord {
		return true // a later release's
	}
	if described := x.info.TickRate != 0; described == (t == infoRecord) {
		return false
	}
	switch t {
	case infoRecord:
		var v infoJSON
		ok = parseObject(payload, &v) && v.TickRate >= 1 && v.TickRate <= maxTickRate
		if ok {
			x.info = Info{Room: v.Room, Kind: v.Kind, Start: v.Start, TickRate: v.TickRate, Properties: v.Properties}
		}
	case tickRecord, keyframeRecord:
		ok = x.addMessages(t, payload, offset)
	case joinRecord, leaveRecord:
		var v playerJSON
		ok = parseObject(payload, &v)
		if ok {
			x.addPlayer(t, v)
		}
	case endRecord:
		var v endJSON
		ok = parseObject(payload, &v)
		if ok {
			x.info.End = v.Reason
		}
	}
	return ok
}

func (x *index) addMessages(t recordType, payload []byte, offset int64) bool {
	tick, messages, ok := cutNumber(payload)
	for ok && len(messages) > 0 {
		_, messages, ok = cutMessage(messages)
	}
	first := len(x.entries) == 0
	switch {
	case !ok || tick == 0 || tick > maxTick:
		return false
	case t == tickRecord && first:
		x.info.FirstTick = tick
	case t == tickRecord && tick != x.info.LastTick+1, t == keyframeRecord && tick != x.info.LastTick:
		return false
	}
	x.info.LastTick = tick
	if first || t == keyframeRecord {
		x.entries = append(x.entries, entry{tick, offset})
	}
	return true
}

// addPlayer notes a change that belongs to the next tick. A second join under one id ends the first.
func (x *index) addPlayer(t recordType, v playerJSON) {
	next := x.info.LastTick + 1
	if i, present := x.present[v.ID]; present {
		x.info.Players[i].Left = next
		delete(x.present, v.ID)
	}
	if t == joinRecord {
		x.present[v.ID] = len(x.info.Players)
		x.info.Players = append(x.info.Players, Player{ID: v.ID, Name: v.Name, Joined: next})
		if v.Bot {
			x.info.Bots = append(x.info.Bots, v.ID)
		}
	}
}

// settlePlayers fits the players' ticks to those of the file.
func (x *index) settlePlayers() {
	for i := range x.info.Players {
		p := &x.info.Players[i]
		p.Joined = max(p.Joined, x.info.FirstTick)
		if p.Left > x.info.LastTick {
			p.Left = 0
		}
	}
	x.info.Players = slices.DeleteFunc(x.info.Players, func(p Player) bool {
		return p.Joined > x.info.LastTick || p.Left != 0 && p.Left <= p.Joined
	})
	x.present = nil
}

func parseObject(payload []byte, v any) bool {
	return len(payload) > 0 && len(payload) <= maxJSON && payload[0] == '{' && json.Unmarshal(payload, v) == nil
}
