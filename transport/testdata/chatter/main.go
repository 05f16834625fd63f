//go:build js

// Command chatter dials the page's own lobby from WebAssembly, and sends pings
// until the connection ends. It tells the test what happens through the page.
package main

import (
	"context"
	"syscall/js"
	"time"

	"github.com/gridtick/gridtick/transport"
)

func main() {
	err := chatter()
	js.Global().Set("endReason", string(transport.ReasonOf(err)))
}

func chatter() error {
	url := js.Global().Get("origin").String() + "/"
	conn, err := transport.Dial(context.Background(), url, &transport.DialOptions{Protocols: []string{"gridtick.v1"}})
	if err != nil {
		return err
	}
	ping := transport.Message{Text: true, Data: []byte(`{"type":"ping"}`)}
	for {
		time.Sleep(100 * time.Millisecond)
		// Poll reports whatever ends the connection.
		_ = conn.Send(ping)
		_ = conn.Flush()
		err = conn.Poll(show)
		if err != nil {
			return err
		}
	}
}

func show(m transport.Message) bool {
	js.Global().Set("lastHeard", string(m.Data))
	return true
}
