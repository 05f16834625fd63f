package lane_test

import (
	"fmt"
	"time"

	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/lane"
)

// Both ends of a connection with a lane, in memory. In a game, packages lobby and client do this.
func Example() {
	lanes, dial := lane.InMemory(&lane.Options{Always: true})
	defer func() { _ = lanes.Close() }()
	serverSocket, clientSocket := transport.Pipe(nil)
	server := lanes.Wrap(serverSocket, transport.Limits{})
	defer server.Close(transport.Closed)
	server.Allow()
	client := lane.Follow(clientSocket, "ws://127.0.0.1/ws", dial)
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
