package main

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"

	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/netsim"
)

// newProxy stands before the game. It adds the reloading script to each page, and the bad link to each WebSocket.
func newProxy(game *gameServer, pages *pages, link netsim.Options) http.Handler {
	worsen := link.Wrapper()
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: game.addr})
	proxy.Transport = &http.Transport{DisableKeepAlives: true}
	proxy.ModifyResponse = func(response *http.Response) error {
		socket, upgraded := response.Body.(io.ReadWriteCloser)
		isPage := strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
		if upgraded && worsen != nil {
			response.Body = overLink(socket, worsen)
		} else if isPage && response.Request.Method == http.MethodGet && response.StatusCode != http.StatusPartialContent {
			return appendToPage(response, pages.scriptTag())
		}
		return nil
	}
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusBadGateway)
		_, _ = io.WriteString(w, "<!doctype html><title>Not running</title><p>The game is not running.</p>"+pages.scriptTag())
	}

	mux := http.NewServeMux()
	mux.Handle(devPath, pages)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		game.awaitRestart()
		// Every page must come whole and plain, to take the script.
		for _, name := range []string{"Accept-Encoding", "If-Modified-Since", "If-None-Match"} {
			r.Header.Del(name)
		}
		w.Header().Set("Cache-Control", "no-cache")
		proxy.ServeHTTP(w, r)
	})
	return mux
}

func appendToPage(response *http.Response, tag string) error {
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	page = append(page, tag...)
	response.Body = io.NopCloser(bytes.NewReader(page))
	response.ContentLength = int64(len(page))
	response.Header.Set("Content-Length", strconv.Itoa(len(page)))
	return err
}

// overLink carries a socket's bytes over a simulated link, so it works for any game and any protocol.
func overLink(socket io.ReadWriteCloser, worsen func(transport.Conn) transport.Conn) io.ReadWriteCloser {
	outer, inner := net.Pipe()
	gameEnd, pageEnd := transport.Pipe(nil)
	go pump(socket, worsen(gameEnd))
	go pump(inner, pageEnd)
	return outer
}

// pump copies both ways between a stream and a connection, until either ends.
func pump(stream io.ReadWriteCloser, conn transport.Conn) {
	chunks := make(chan []byte)
	go readChunks(stream, chunks)
	defer func() {
		conn.Close(transport.Closed)
		stream.Close()
		for range chunks { // lets the reader end
			continue
		}
	}()
	deliver := func(m transport.Message) bool {
		_, _ = stream.Write(m.Data) // the reader meets the same end
		return true
	}
	work := make(chan struct{}, 1)
	wake := func() {
		select {
		case work <- struct{}{}:
		default:
		}
	}
	for conn.Poll(deliver) == nil && conn.Flush() == nil {
		conn.Notify(wake)
		select {
		case <-work:
		case chunk, open := <-chunks:
			if !open || conn.Send(transport.Message{Data: chunk}) != nil {
				return
			}
		}
	}
}

func readChunks(stream io.Reader, chunks chan<- []byte) {
	defer close(chunks)
	packet := make([]byte, 1400)
	for {
		n, err := stream.Read(packet)
		if n > 0 {
			chunks <- bytes.Clone(packet[:n])
		}
		if err != nil {
			return
		}
	}
}
