package lobby

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

const (
	maxListed = 100
	// sharedListAge is how stale a list may be when it goes to many clients, or
	// to one that keeps asking. Making one walks every room.
	sharedListAge   = 100 * time.Millisecond
	freshListsBurst = 10
	// maxUnsentLists is how many bytes of lists may wait for a client before it
	// gets no more. One full list is larger.
	maxUnsentLists = 8 << 10
)

// lists keeps the latest catalog.
type lists struct {
	mu     sync.Mutex
	latest *catalog
	begun  atomic.Uint64 // how many catalogs have been started
}

// catalog is the rooms of all nodes at one moment, in the forms that clients
// ask for. Each form is made once, when it is first wanted.
type catalog struct {
	number     uint64
	made       time.Time
	plain, sdk func() []byte      // the room_list message of each dialect
	byID       func() []room.Info // for pages
}

// listAllowance rations the lists of one connection.
type listAllowance struct {
	fresh, pages *rate.Limiter
	unsent       int // bytes of lists since the connection last had no backlog
}

func (a *listAllowance) maxAge() time.Duration {
	if a.fresh == nil {
		a.fresh = rate.NewLimiter(1, freshListsBurst)
	}
	if a.fresh.Allow() {
		return 0
	}
	return sharedListAge
}

// listAgeAfter spares a shutdown from making a list for every player.
func (k *codec) listAgeAfter(why room.Reason) time.Duration {
	if why == room.Shutdown {
		return sharedListAge
	}
	return k.lists.maxAge()
}

// sendList sends nothing while an earlier list waits: a few bytes of request
// must not make the server queue kilobytes for a client that does not read.
func (k *codec) sendList(c *room.Client, maxAge time.Duration) {
	if k.unsentLists(c) < maxUnsentLists {
		k.sendListed(c, k.lobby.list(k.sdk, maxAge))
	}
}

// sendListed flushes at once, because only what was flushed counts as backlog.
func (k *codec) sendListed(c *room.Client, message []byte) {
	c.Send(transport.Message{Text: true, Data: message})
	k.lists.unsent += len(message)
	c.Flush()
}

func (k *codec) unsentLists(c *room.Client) int {
	if c.Backlog() == 0 {
		k.lists.unsent = 0
	}
	return k.lists.unsent
}

func (l *Lobby) list(sdk bool, maxAge time.Duration) []byte {
	if sdk {
		return l.catalog(maxAge).sdk()
	}
	return l.catalog(maxAge).plain()
}

func (l *Lobby) catalog(maxAge time.Duration) *catalog {
	// A catalog begun after this point is fresh, so those who queue here share
	// one and a room among them waits for two at most.
	before := l.lists.begun.Load()
	l.lists.mu.Lock()
	defer l.lists.mu.Unlock()
	latest := l.lists.latest
	if latest == nil || latest.number <= before && time.Since(latest.made) >= maxAge {
		l.lists.latest = l.newCatalog()
	}
	return l.lists.latest
}

func (l *Lobby) newCatalog() *catalog {
	c := &catalog{number: l.lists.begun.Add(1), made: time.Now()}
	directory := l.rooms.Directory()
	local := l.rooms.Rooms()
	remote := directory.RemoteRooms()
	c.sdk = sync.OnceValue(func() []byte { return mustEncode("room_list", listRooms(local, remote, true)) })
	c.plain = sync.OnceValue(func() []byte {
		if _, relays := directory.(Relayer); !relays {
			return mustEncode("room_list", listRooms(local, nil, false))
		}
		return mustEncode("room_list", listRooms(local, remote, false))
	})
	c.byID = sync.OnceValue(func() []room.Info { return sortByID(slices.Concat(local, remote)) })
	return c
}

// listRooms puts joinable rooms first. Running ones are for SDK clients alone,
// which can join late or watch.
func listRooms(local, remote []room.Info, withRunning bool) lobbymsg.RoomList {
	list := lobbymsg.RoomList{Rooms: []lobbymsg.Listing{}}
	add := func(rooms []room.Info, joinable bool) {
		for _, r := range rooms {
			if r.Joinable != joinable || r.Private || r.Playing && !withRunning {
				continue
			}
			list.Total++
			if len(list.Rooms) < maxListed {
				list.Rooms = append(list.Rooms, describeRoom(r))
			}
		}
	}
	for _, joinable := range []bool{true, false} {
		add(local, joinable)
		add(remote, joinable)
	}
	return list
}

func describeRoom(r room.Info) lobbymsg.Listing {
	return lobbymsg.Listing{
		RoomID: r.ID, HostName: r.HostName, PlayerCount: r.Players, MaxPlayers: r.MaxPlayers, Bots: r.Bots,
		Kind: r.Kind, Phase: phase(r), Properties: r.Properties, Joinable: r.Joinable,
	}
}
