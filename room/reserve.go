package room

import "fmt"

const maxBrowserKeyBytes = 64

// Identity says who a connection belongs to. The zero value is anonymous.
type Identity struct {
	// ID has one seat in a room: joining again takes that seat over.
	// A kicked ID cannot come back to that room.
	ID string
	// Name, if set, replaces the name that the client asks for.
	Name string
	// Claims is for the game's own use.
	Claims map[string]string
}

// Request asks for a seat: in the room that it names, or else in a new room.
type Request struct {
	// Room is the id of the room to join.
	Room string
	// QuickMatch takes the fullest public room of Kind that has Properties and
	// a free seat, and makes a new room only when there is none.
	QuickMatch bool

	// Kind, Properties and Private describe the new room.
	Kind       string
	Properties map[string]string
	Private    bool

	// Name is trimmed, stripped of control characters and cut to 32
	// characters. An empty one gets a default.
	Name     string
	Identity Identity
	// Spectator asks to watch Room without a player's seat.
	Spectator bool
	// Resumable keeps the seat for Kind.ResumeWindow when the connection drops.
	Resumable bool
	// BrowserKey is up to 64 bytes that a browser sends with each request. It
	// keeps a kicked anonymous player out of that room, and never picks a seat.
	BrowserKey string

	// Address names the client's network address, and MaxPerAddress is how many
	// rooms it may host with no player connected. Without either, only
	// [Options.MaxDesertedRooms] limits them.
	Address       string
	MaxPerAddress int

	// Transfer is set by [Room.Transfer].
	Transfer *Transfer
}

// Reserve holds a seat for 10 s, and returns the seat token with which
// [Client.Enter] takes it. The token starts with the room's id and a dot.
// To open a zone, it waits for the store. An error is or wraps a [Reason].
func (m *Manager) Reserve(req Request) (token string, err error) {
	err = checkBrowserKey(req)
	if err != nil {
		return "", err
	}
	if req.Room != "" {
		return m.reserveByID(req)
	}
	if req.Spectator {
		return "", NotFound
	}
	kind, properties, err := m.resolve(req)
	if err != nil {
		return "", err
	}

	if kind.Zoned && req.QuickMatch && !req.Private {
		req.Properties = properties
		return m.reserveInZone(kind, req)
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	if req.QuickMatch && !req.Private {
		if r := m.bestMatch(kind, req); r != nil {
			return r.reserve(req)
		}
	}
	if kind.Persistent { // clients must not be able to make rooms that never close
		return "", m.whyNoWorld(kind, req)
	}
	r, err := m.open(kind, properties, req.Private, 0)
	if err != nil {
		return "", err
	}
	r.listing.presence.maker = &req
	return r.reserve(req)
}

func (m *Manager) reserveByID(req Request) (token string, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.find(req.Room)
	if r == nil {
		return "", NotFound
	}
	return r.reserve(req)
}

// reserve needs Manager.mu.
func (r *Room) reserve(req Request) (token string, err error) {
	s, err := r.seatFor(req)
	if err != nil {
		return "", err
	}
	return s.reserve(req), nil
}

func checkBrowserKey(req Request) error {
	if len(req.BrowserKey) > maxBrowserKeyBytes {
		return fmt.Errorf("%w: a browser key has at most %d bytes", BadMessage, maxBrowserKeyBytes)
	}
	return nil
}
