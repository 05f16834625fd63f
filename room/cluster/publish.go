package cluster

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
)

// writers is how many writes to the directory are in flight at once.
const writers = 8

// written is what the directory holds of one of this node's rooms.
type written struct {
	info room.Info
	at   time.Time // zero if the write is in doubt
}

// publish writes how the manager's rooms differ from the directory. Looking
// now and then, in place of being told, keeps rooms from ever waiting for NATS,
// and makes one write of any number of changes.
func (n *Node) publish(s *session) error {
	now := time.Now()
	rooms := n.rooms.Rooms()
	changes := map[string]*room.Info{} // nil for a room that has closed
	open := make(map[string]bool, len(rooms))
	for i := range rooms {
		info := &rooms[i]
		if info.Private { // the others need only know where it is
			*info = room.Info{ID: info.ID, Private: true}
		}
		open[info.ID] = true
		if old := n.written[info.ID]; !same(&old.info, info) || now.Sub(old.at) > n.options.pace.keep/2 {
			changes[info.ID] = info
			n.written[info.ID] = written{*info, now}
		}
	}
	for id := range n.written {
		if !open[id] {
			changes[id] = nil
		}
	}

	var work sync.WaitGroup
	slots := make(chan struct{}, writers)
	for id, info := range changes {
		if s.ctx.Err() != nil {
			break
		}
		slots <- struct{}{}
		work.Go(func() {
			defer func() { <-slots }()
			if err := n.write(s, id, info); err != nil {
				s.end(fmt.Errorf("writing a room to the directory: %w", err))
			}
		})
	}
	work.Wait()
	if s.ctx.Err() == nil { // or else the next session deletes them again
		maps.DeleteFunc(n.written, func(id string, _ written) bool { return !open[id] })
	}
	return context.Cause(s.ctx)
}

func (n *Node) write(s *session, id string, info *room.Info) error {
	ctx, cancel := context.WithTimeout(s.ctx, n.options.pace.answer)
	defer cancel()
	key := roomPrefix + n.id + "." + id
	if info == nil {
		return s.directory.Delete(ctx, key)
	}
	value, err := json.Marshal(info)
	if err != nil {
		return err
	}
	if int64(len(value)) > s.link.MaxPayload() { // one room must not take its node out of the cluster
		n.logger.Warn("a room does not fit NATS's max_payload, and is not listed on other nodes", "room", id, "bytes", len(value))
		return s.directory.Delete(ctx, key)
	}
	_, err = s.directory.Put(ctx, key, value)
	return err
}

// same compares what can change in a room's life.
func same(a, b *room.Info) bool {
	return a.Players == b.Players && a.Spectators == b.Spectators && a.Bots == b.Bots &&
		a.Playing == b.Playing && a.Joinable == b.Joinable && a.HostName == b.HostName && maps.Equal(a.Properties, b.Properties)
}
