package room

import (
	"cmp"
	"slices"
)

// Info describes a room at one moment.
type Info struct {
	ID       string
	Kind     string
	HostName string
	// Players and Spectators include reserved seats and dropped members.
	// Bots are not among the Players, since their seats are free to people.
	Players    int
	MaxPlayers int
	Spectators int
	Bots       int
	Playing    bool
	Private    bool
	// Joinable reports whether one more player would get in.
	Joinable bool
	// Properties is shared: do not change it.
	Properties map[string]string
}

// matches reports whether the room has every one of the given properties.
func (i Info) matches(properties map[string]string) bool {
	for name, value := range properties {
		if i.Properties[name] != value {
			return false
		}
	}
	return true
}

// Rooms describes every open room, private ones too, oldest first. It leaves
// out rooms that hang.
func (m *Manager) Rooms() []Info {
	m.mu.Lock()
	defer m.mu.Unlock()
	rooms := make([]*Room, 0, len(m.rooms))
	for _, r := range m.rooms {
		if !r.listing.hang.hung {
			rooms = append(rooms, r)
		}
	}
	slices.SortFunc(rooms, func(a, b *Room) int { return cmp.Compare(a.serial, b.serial) })
	infos := make([]Info, len(rooms))
	for i, r := range rooms {
		infos[i] = r.describe()
	}
	return infos
}

// Info describes the room. It is safe from any goroutine.
func (r *Room) Info() Info {
	r.manager.mu.Lock()
	defer r.manager.mu.Unlock()
	return r.describe()
}

func (r *Room) describe() Info {
	info := r.listing.Info
	info.Joinable = r.refusal(false) == nil
	return info
}

// publish changes what other goroutines know of the room.
func (r *Room) publish(change func(*listing)) {
	r.manager.mu.Lock()
	defer r.manager.mu.Unlock()
	change(&r.listing)
}
