package lobby

import (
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
)

// lists keeps the latest room_list message of each dialect.
type lists struct {
	mu         sync.Mutex
	plain, sdk encodedList
	begun      atomic.Uint64 // how many lists have been started
}

type encodedList struct {
	number  uint64
	made    time.Time
	message []byte
}

// listAllowance rations the lists that are made for one connection.
type listAllowance struct{ limit *rate.Limiter }

func (a *listAllowance) maxAge() time.Duration {
	if a.limit == nil {
		a.limit = rate.NewLimiter(1, freshListsBurst)
	}
	if a.limit.Allow() {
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

func (k *codec) sendList(c *room.Client, maxAge time.Duration) {
	c.Send(transport.Message{Text: true, Data: k.lobby.list(k.sdk, maxAge)})
}

func (l *Lobby) list(sdk bool, maxAge time.Duration) []byte {
	// A list begun after this point is fresh, so those who queue here share one
	// and a room among them waits for two at most.
	before := l.lists.begun.Load()
	l.lists.mu.Lock()
	defer l.lists.mu.Unlock()
	latest := &l.lists.plain
	if sdk {
		latest = &l.lists.sdk
	}
	if latest.message == nil || latest.number <= before && time.Since(latest.made) >= maxAge {
		number := l.lists.begun.Add(1)
		directory := l.rooms.Directory()
		var remote []room.Info
		if _, relays := directory.(Relayer); sdk || relays {
			remote = directory.RemoteRooms()
		}
		*latest = encodedList{number, time.Now(), mustEncode("room_list", listRooms(l.rooms.Rooms(), remote, sdk))}
	}
	return latest.message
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
			if list.Total++; list.Total <= maxListed {
				list.Rooms = append(list.Rooms, lobbymsg.Listing{
					RoomID: r.ID, HostName: r.HostName, PlayerCount: r.Players, MaxPlayers: r.MaxPlayers,
					Kind: r.Kind, Phase: phase(r), Properties: r.Properties, Joinable: r.Joinable,
				})
			}
		}
	}
	for _, joinable := range []bool{true, false} {
		add(local, joinable)
		add(remote, joinable)
	}
	return list
}
