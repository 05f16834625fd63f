package netcode

import (
	"slices"
	"strconv"
)

func (s *Server) warnOfCut(f *field) {
	if s.options.Warn == nil || slices.Contains(s.warnedOfCuts, f) {
		return
	}
	s.warnedOfCuts = append(s.warnedOfCuts, f)
	option := "len="
	if f.typ == stringField {
		option = "bytes="
	}
	s.options.Warn(f.path + " is longer than its " + option + strconv.Itoa(f.size) + ", so clients get only its start")
}

// warnOfCrowd explains on the server why the peer's client is about to refuse a snapshot.
func (p *Peer) warnOfCrowd() {
	s := p.server
	if len(p.known)*s.heaviest <= maxKnownWords || !p.connected || s.warnedOfCrowd || s.options.Warn == nil {
		return
	}
	words := 0
	for _, k := range p.known {
		words += weight(k.kind)
	}
	if words <= maxKnownWords {
		return
	}
	s.warnedOfCrowd = true
	viewer := "player " + quote(p.id)
	if p.id == "" {
		viewer = "a watcher or recording"
	}
	s.options.Warn(viewer + " is shown " + strconv.Itoa(len(p.known)) + " entities and cannot follow the game: " + crowdLimit)
}

const crowdLimit = "a client holds at most 131072 entities, or fewer if they have over 16 numbers each"
