package transport_test

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"time"

	"github.com/gridtick/gridtick/transport"
)

// echo owns a connection that has no tick: it sleeps until there is work.
func echo(conn transport.Conn) {
	for {
		_ = transport.Wait(context.Background(), conn) // only its context can make it fail
		_ = conn.Poll(func(m transport.Message) bool { return conn.Send(m) == nil })
		err := conn.Flush() // once the connection has ended, every method says why
		if err != nil {
			return
		}
	}
}

// ask sends one message and prints the reply.
func ask(conn transport.Conn, m transport.Message) {
	_ = conn.Send(m)
	for conn.Flush() == nil && transport.Wait(context.Background(), conn) == nil {
		_ = conn.Poll(func(reply transport.Message) bool {
			fmt.Println(reply.ID, string(reply.Data))
			conn.Close("done")
			return false
		})
	}
}

func ExampleHandler() {
	handler := transport.Handler(func(conn transport.Conn, _ *http.Request) { go echo(conn) }, nil)
	server := httptest.NewServer(handler)
	defer server.Close()

	conn, err := transport.Dial(context.Background(), server.URL, nil)
	if err != nil {
		panic(err)
	}
	ask(conn, transport.Message{Text: true, Data: []byte("hello")})
	// Output: 0 hello
}

func ExampleHandler_behindAProxy() {
	handler := transport.Handler(func(conn transport.Conn, _ *http.Request) { go echo(conn) }, &transport.Options{
		Origins:        []string{"https://*.example.com"},
		MaxPerAddress:  20,
		TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")},
	})

	request := httptest.NewRequest(http.MethodGet, "/ws", nil)
	request.Header.Set("Origin", "https://example.org")
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	fmt.Print(response.Code, " ", response.Body)
	// Output: 403 forbidden_origin
}

// A game polls, steps, sends and flushes once a tick.
func ExamplePipe() {
	conn, player := transport.Pipe(nil)
	_ = player.Send(transport.Message{Data: []byte("jump")})
	player.Close("left")

	err := conn.Poll(func(m transport.Message) bool {
		fmt.Println("input:", string(m.Data))
		return true
	})
	fmt.Println("ended:", transport.ReasonOf(err))
	// Output:
	// input: jump
	// ended: left
}

func ExampleServeTCP() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	defer func() { _ = listener.Close() }()
	opts := &transport.TCPOptions{Framing: transport.IDLengthBigEndian}
	go func() {
		_ = transport.ServeTCP(listener, func(conn transport.Conn, _ net.Addr) { echo(conn) }, opts)
	}()

	conn, err := transport.DialTCP(context.Background(), listener.Addr().String(), opts)
	if err != nil {
		panic(err)
	}
	ask(conn, transport.Message{ID: 2, Data: []byte("hello")})
	// Output: 2 hello
}

func ExampleWrapListener() {
	handler := transport.Handler(func(conn transport.Conn, _ *http.Request) { go echo(conn) }, nil)
	listener, err := net.Listen("tcp", ":443")
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.ServeTLS(transport.WrapListener(listener), "cert.pem", "key.pem"))
}
