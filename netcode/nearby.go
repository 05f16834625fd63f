package netcode

import (
	"iter"
	"math"
	"slices"
)

const (
	bucketSide = 4 // in the game's units
	forever    = math.MaxUint64
)

// nearby is the server's index of the entities that steps ask about. It also remembers where solid ones have been,
// because a player is stopped by what it saw.
type nearby struct {
	current map[ID]*sighting
	buckets map[bucket][]*sighting // current and past ones
	past    []*sighting            // oldest first
	spare   []*sighting
	reach   float64 // half the side of the largest solid
}

type bucket struct{ x, y int }

// A sighting is an entity for as long as it stays in one bucket and blocks one square.
type sighting struct {
	solid
	kind        *declaration
	record      []uint64 // kept up to date while the sighting is current
	bucket      bucket
	from, until uint64 // it is in the snapshots of these ticks, without the last
}

func (s *sighting) value() Value { return Value{layout: s.kind.layout, record: s.record} }

func bucketOf(x, y float64) bucket {
	const far = 1 << 14 // so that a count of buckets fits 32 bits; beyond it, the index is only slower
	if math.IsNaN(x) || math.IsNaN(y) {
		return bucket{}
	}
	return bucket{int(math.Floor(clamp(x/bucketSide, -far, far))), int(math.Floor(clamp(y/bucketSide, -far, far)))}
}

// file notes an entity's state, which will be in the snapshot of the given tick.
func (n *nearby) file(id ID, kind *declaration, record []uint64, tick uint64) {
	value := Value{layout: kind.layout, record: record}
	x, y, _ := value.Position()
	square := solidOf(id, value)
	square.id = id
	s := n.current[id]
	if s == nil || s.kind != kind || s.solid != square || s.bucket != bucketOf(x, y) {
		n.end(id, tick)
		s = n.begin(sighting{solid: square, kind: kind, bucket: bucketOf(x, y), from: tick, until: forever})
	}
	s.record = append(s.record[:0], record...)
}

func (n *nearby) begin(fresh sighting) (s *sighting) {
	if n.current == nil {
		n.current = map[ID]*sighting{}
		n.buckets = map[bucket][]*sighting{}
	}
	if last := len(n.spare) - 1; last >= 0 {
		s = n.spare[last]
		n.spare = n.spare[:last]
	} else {
		s = new(sighting)
	}
	fresh.record = s.record
	*s = fresh
	n.current[s.id] = s
	n.buckets[s.bucket] = append(n.buckets[s.bucket], s)
	n.reach = max(n.reach, (s.box[2]-s.box[0])/2)
	return s
}

// end notes that an entity's sighting is not in the snapshot of the given tick.
func (n *nearby) end(id ID, tick uint64) {
	s := n.current[id]
	if s == nil {
		return
	}
	delete(n.current, id)
	s.until = tick
	if s.groups != 0 && s.from < s.until {
		n.past = append(n.past, s)
	} else {
		n.discard(s)
	}
}

func (n *nearby) discard(s *sighting) {
	others := n.buckets[s.bucket]
	i := slices.Index(others, s)
	n.buckets[s.bucket] = slices.Delete(others, i, i+1)
	// An empty bucket is kept for the next visitor, unless there are many.
	if len(others) == 1 && len(n.buckets) > 1024+2*len(n.current) {
		delete(n.buckets, s.bucket)
	}
	n.spare = append(n.spare, s)
}

// sweep ends the sightings of the doubtful entities that the last Commit lacks, and forgets those that had ended by oldest.
func (n *nearby) sweep(server *Server, doubtful []ID, oldest uint64) {
	for _, id := range doubtful {
		s, e := n.current[id], server.byID[id]
		if s != nil && (e == nil || e.kind != s.kind) {
			n.end(id, server.tick)
		}
	}
	expired := 0
	for expired < len(n.past) && n.past[expired].until <= oldest {
		n.discard(n.past[expired])
		expired++
	}
	n.past = slices.Delete(n.past, 0, expired)
}

// around iterates, in no order, over at least the sightings whose position is within margin of an area.
func (n *nearby) around(area box, margin float64) iter.Seq[*sighting] {
	return func(yield func(*sighting) bool) {
		low := bucketOf(area[0]-margin, area[1]-margin)
		high := bucketOf(area[2]+margin, area[3]+margin)
		visit := func(sightings []*sighting) bool {
			return !slices.ContainsFunc(sightings, func(s *sighting) bool { return !yield(s) })
		}
		if (high.x-low.x+1)*(high.y-low.y+1) > len(n.buckets) {
			for _, sightings := range n.buckets {
				if !visit(sightings) {
					return
				}
			}
			return
		}
		for y := low.y; y <= high.y; y++ {
			for x := low.x; x <= high.x; x++ {
				if !visit(n.buckets[bucket{x, y}]) {
					return
				}
			}
		}
	}
}
