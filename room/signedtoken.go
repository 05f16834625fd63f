package room

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
)

// A player gets another seat token at each resume, so after a crash it may have a
// later one than the checkpoint knows. In a room that is kept, the token is
// therefore ROOM.PLAYER.GENERATION.SIGNATURE, signed with the room's secret, and
// a restored seat takes any later generation until its player is back.
//
// Every function here needs Manager.mu.

const (
	signedParts    = 4
	signatureBytes = 16
	// epochShift puts each owner's generations above those of all earlier owners.
	epochShift = 32
)

// nextToken returns the token for the seat's next resume.
func (s *seat) nextToken() string {
	k := s.room.keeper
	if k == nil {
		return s.newToken()
	}
	s.restored = false
	s.generation = max(s.generation+1, k.header.Epoch<<epochShift)
	return s.sign(s.generation)
}

func (s *seat) sign(generation uint64) string {
	text := fmt.Sprintf("%s.%s.%x", s.room.id, s.player.id, generation)
	signer := hmac.New(sha256.New, []byte(s.room.keeper.secret))
	signer.Write([]byte(text))
	return fmt.Sprintf("%s.%x", text, signer.Sum(nil)[:signatureBytes])
}

func (s *seat) restoreTokens(generation uint64, previous string, req Request) {
	s.restored = true
	s.generation = generation
	s.token = s.sign(generation)
	s.previous = previous
	resume := &grant{seat: s, request: req}
	s.room.manager.grants[s.token] = resume
	if previous != "" {
		s.room.manager.grants[previous] = resume
	}
}

// grant returns what a seat token gives, or nil.
func (m *Manager) grant(token string) *grant {
	if m.grants[token] == nil {
		m.acceptIfLater(token)
	}
	return m.grants[token]
}

// acceptIfLater makes a token the current one of a restored seat, if it is a later one.
func (m *Manager) acceptIfLater(token string) {
	parts := strings.SplitN(token, ".", signedParts)
	r := m.rooms[parts[0]]
	if r == nil || r.keeper == nil || len(parts) != signedParts {
		return
	}
	generation, err := strconv.ParseUint(parts[2], 16, 64)
	if err != nil {
		return
	}
	for s := range r.listing.seats {
		if !s.restored || s.token == "" || s.player.id != parts[1] || generation <= s.generation {
			continue
		}
		if hmac.Equal([]byte(token), []byte(s.sign(generation))) {
			req := m.grants[s.token].request
			s.revokeResume(Replaced)
			s.restoreTokens(generation, "", req)
		}
	}
}

// whyRefused is for a token with no grant. If its room goes on elsewhere, the client must try again.
func (m *Manager) whyRefused(token string) Reason {
	id := OfToken(token)
	r := m.rooms[id]
	if r == nil && m.losses.of(id) == Moved || r != nil && r.listing.departing {
		return Unavailable
	}
	return BadToken
}
