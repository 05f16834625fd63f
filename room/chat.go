package room

import (
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"golang.org/x/time/rate"

	"github.com/gridtick/gridtick/transport"
)

const (
	chatBurst    = 5
	chatInterval = time.Second
	chatKept     = 64 // lines, for members who resume
)

// Chat sends text to every member, stripped of control characters. A member
// may send 500 characters, 5 times at once and then once a second.
func (c *Client) Chat(text string) error {
	p := c.player
	if p == nil {
		return NotInRoom
	}
	text = cleanText(text)
	if text == "" || utf8.RuneCountInString(text) > maxChatLength {
		return fmt.Errorf("%w: chat needs 1 to %d characters", BadMessage, maxChatLength)
	}
	if p.chatLimit == nil {
		p.chatLimit = rate.NewLimiter(rate.Every(chatInterval), chatBurst)
	}
	allowed := p.chatLimit.Allow()
	if !allowed {
		return fmt.Errorf("%w: wait a moment before chatting again", transport.RateLimited)
	}
	r := p.room
	line := Event{Type: Chatted, Player: p, Text: text, Number: r.chatCount() + 1}
	if len(r.chat) == chatKept {
		r.chat = slices.Delete(r.chat, 0, 1)
	}
	r.chat = append(r.chat, line)
	r.announce(line)
	return nil
}

func (r *Room) chatCount() uint64 {
	if len(r.chat) == 0 {
		return r.skippedTo
	}
	return max(r.skippedTo, r.chat[len(r.chat)-1].Number)
}
