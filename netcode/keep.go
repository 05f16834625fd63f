package netcode

import (
	"errors"
	"maps"
	"slices"
	"strconv"
)

// Commit looks only at server.replicas: the entities that were put, kept or removed in this tick or the one before.
// A kept entity that is left alone drops out of that list, and rests.

// Keep is [Kind.Put] for an entity that stays, with that state and owner, until the next Keep or [Server.Remove].
// It costs Commit nothing in between. After a Put it must again be put in every tick.
func (k *Kind[T]) Keep(s *Server, id ID, owner string, v *T) *Replica {
	e := k.Put(s, id, owner, v)
	e.keep = true
	return e
}

// Remove ends an entity at the next Commit, unless it is put or kept again before. An unknown id is ignored.
func (s *Server) Remove(id ID) {
	if e := s.byID[id]; e != nil {
		s.drop(e)
	}
}

func (s *Server) drop(e *Replica) {
	s.wake(e)
	e.put = false
	e.keep = false
}

func (s *Server) wake(e *Replica) {
	if e.resting {
		e.resting = false
		s.replicas = append(s.replicas, e)
	}
}

// Touched is for package room/match, not for games. It returns the entities that were put or kept for the last Commit,
// and those that it found gone. All others are as they were. The slices are the server's, and valid until the next Put.
func (s *Server) Touched() (present, gone []*Replica) {
	return s.replicas, s.spare[min(s.firstGone, len(s.spare)):]
}

// A roster lists every entity of a server that has kept ones: first those, and then the ones that are put.
type roster struct {
	all  []*Replica
	kept int
}

// file adds an entity to the kept ones or takes it out, as it has changed in this tick.
func (r *roster) file(e *Replica) {
	r.all = r.all[:r.kept]
	if e.keep {
		r.all = append(r.all, e)
		r.kept++
		e.rosterPlace = int32(r.kept)
		return
	}
	r.kept--
	last := r.all[r.kept]
	r.all[e.rosterPlace-1] = last
	last.rosterPlace = e.rosterPlace
	e.rosterPlace = 0
}

func (r *roster) addPut(touched []*Replica) {
	r.all = r.all[:r.kept]
	for _, e := range touched {
		if !e.keep {
			r.all = append(r.all, e)
		}
	}
}

// CheckKept is for tests, and finds a change that the game forgot to report. Call it before Commit. KeepAll must keep
// every entity that should be kept, from the game's own state. The error names the first that this adds, changes or
// leaves out.
func (s *Server) CheckKept(keepAll func()) error {
	reported := map[ID]Replica{}
	for id, e := range s.byID {
		if e.keep {
			reported[id] = Replica{kind: e.kind, owner: e.owner, put: e.put, versioned: versioned{next: slices.Clone(e.next)}}
			e.put = false
		}
	}
	keepAll()
	var first error
	for _, id := range slices.Sorted(maps.Keys(s.byID)) {
		e := s.byID[id]
		was := reported[id]
		if problem := e.unreported(&was); problem != "" && first == nil {
			first = errors.New("netcode: " + quote(e.kind.name) + " " + strconv.FormatUint(uint64(id), 10) + " " + problem)
		}
		e.put = e.put || was.put
	}
	return first
}

// unreported compares an entity with what was last reported of it, which has no kind if nothing was.
func (e *Replica) unreported(was *Replica) (problem string) {
	switch {
	case !e.keep:
		return ""
	case !e.put:
		return "is gone, but Remove was not called"
	case was.kind != e.kind:
		return "is new, but Keep was not called"
	case was.owner != e.owner:
		return "has another owner, but Keep was not called"
	}
	for i := range e.layout.fields {
		if f := &e.layout.fields[i]; !slices.Equal(f.of(was.next), f.of(e.next)) {
			return "has changed in its field " + f.name + ", but Keep was not called"
		}
	}
	return ""
}
