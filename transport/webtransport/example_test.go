package webtransport_test

import (
	"fmt"
	"time"

	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/lane"
	"github.com/gridtick/gridtick/transport/webtransport"
)

// A lane over real UDP, beside a socket in memory. A game needs only the first call: it gives the result to
// lobby.Options.Lanes, and packages lobby and client do the rest.
func Example() {
	lanes, err := webtransport.Listen("127.0.0.1:0", &webtransport.Options{Always: true})
	if err != nil {
		panic(err)
	}
	defer func() { _ = lanes.Close() }()
	serverSocket, clientSocket := transport.Pipe(nil)
	server := lanes.Wrap(serverSocket, transport.Limits{})
	defer server.Close(transport.Closed)
	server.Allow()
	client := lane.Follow(clientSocket, "ws://127.0.0.1/ws", webtransport.Dial)
	defer client.Close(transport.Closed)

	// Each end ticks as it would on a bare socket, and the lane opens meanwhile.
	for deadline := time.Now().Add(time.Minute); !client.Stats().Open && time.Now().Before(deadline); {
		for _, end := range []*lane.Conn{server, client} {
			_ = end.Poll(func(transport.Message) bool { return true })
			_ = end.Send(transport.Message{Data: []byte("tick")})
			_ = end.Flush()
		}
		time.Sleep(time.Second / 30)
	}
	fmt.Println("lane open:", client.Stats().Open)
	// Output: lane open: true
}
