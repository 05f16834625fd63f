package match

import (
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// largeMessage is the size past which a message, such as a whole map, may take seconds to arrive.
const largeMessage = 256 << 10

// announce tells the client that a large message comes next. A browser sees nothing of a message until all of it is
// there, and would take the wait for a dead link.
func (p *Player) announce(size int) {
	p.downloading = size
	notice, _ := lobbymsg.Encode("download", 0, lobbymsg.Download{Bytes: size}) // a number always encodes
	p.Send(transport.Message{Text: true, Data: notice})
}

// sendLast sends what waits for a player who is leaving. If one map is still on its way, a second might not fit behind
// it, and would cost the player its connection.
func (p *Player) sendLast(message []byte) {
	if len(message) <= largeMessage || p.Backlog() <= largeMessage {
		p.send(message)
	}
}

// warnOfLostDownload names the likely cause of a drop that would otherwise repeat with every resume, unexplained.
func (p *Player) warnOfLostDownload(why room.Reason) {
	m := p.match
	if p.downloading == 0 || m.warnedOfDownload {
		return
	}
	m.warnedOfDownload = true
	m.room.Logger().Warn("a player dropped during a large message: the map or the world may be too large for its link",
		"player", p.ID(), "bytes", p.downloading, "reason", why)
}
