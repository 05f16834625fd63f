package main

import (
	"embed"
	"encoding/binary"
	"io/fs"
	"net/http"

	"github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room/webclient"
	"github.com/gridtick/gridtick/transport"
)

//go:embed web
var web embed.FS

// rules are the constants that the page needs and the protocol does not carry.
var rules = map[string]int{
	"minX": minX, "maxX": maxX, "columns": columns,
	"minZ": minZ, "maxZ": maxZ, "rows": rows,
	"chatLength": chatLength, "chatBurst": chatBurst, "chatPerSecond": chatPerSecond,
}

// website serves the page, and the same protocol over WebSocket.
func (s *server) website() http.Handler {
	page, _ := fs.Sub(web, "web") // fails only for a malformed name
	options := &transport.Options{Limits: limits}
	options.MaxMessage += idSize

	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.Handle("GET /gridtick/", webclient.Handler())
	mux.HandleFunc("GET /rules.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(rules) // fails only if the client has gone
	})
	mux.Handle("GET /ws", transport.Handler(func(conn transport.Conn, _ *http.Request) {
		s.join(&browserConn{Conn: conn})
	}, options))
	return mux
}

const idSize = 4

// browserConn makes a WebSocket look like framed TCP, so the world cannot tell
// them apart. Each binary message is a little-endian id and then the payload.
type browserConn struct {
	transport.Conn
	frame []byte
}

func (c *browserConn) Send(m transport.Message) error {
	c.frame = append(binary.LittleEndian.AppendUint32(c.frame[:0], m.ID), m.Data...)
	return c.Conn.Send(transport.Message{Data: c.frame})
}

func (c *browserConn) Poll(receive func(transport.Message) bool) error {
	return c.Conn.Poll(func(m transport.Message) bool {
		if m.Text || len(m.Data) < idSize {
			c.Close(transport.ProtocolError)
			return false
		}
		return receive(transport.Message{ID: binary.LittleEndian.Uint32(m.Data), Data: m.Data[idSize:]})
	})
}
