package lobby

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/gridtick/gridtick/room"
)

const (
	headerTimeout    = 10 * time.Second
	requestTimeout   = time.Minute
	responseTimeout  = 10 * time.Minute
	keepAliveTimeout = time.Minute
	shutdownTimeout  = 5 * time.Second
	restoreTimeout   = 3 * time.Second
	// farewell lets close frames, which are written in the background, leave
	// before the process does.
	farewell = 100 * time.Millisecond
)

// Server is a program's main loop: it serves HTTP, answers GET /healthz, and
// stops on a signal. A program with its own http.Server does the same with
// [Health], room.Manager.Restore, room.Manager.Drain and room.Manager.Shutdown.
type Server struct {
	// Addr is the TCP address to listen on. Default ":8080".
	Addr string
	// Listener, if set, is used in place of Addr.
	Listener net.Listener
	// Handler serves everything but /healthz. Default http.DefaultServeMux,
	// without /debug/, where importing expvar or net/http/pprof puts pages
	// that must not be public. Unless it is upgraded, a request has 1 minute to
	// arrive and 10 to be answered; http.ResponseController can change that.
	Handler http.Handler
	// Rooms is required.
	Rooms *room.Manager
	// Drain is how long running games get to end after SIGTERM. Default 10 s;
	// negative for no time. Games that are kept in a store need none.
	Drain time.Duration
	// Output gets one line with the URL to open. Default os.Stdout.
	Output io.Writer
}

// Run serves until SIGTERM or Ctrl-C, closes the rooms, and returns nil.
// SIGTERM drains first; Ctrl-C or a second signal does not wait for that.
func (s Server) Run() error {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	return s.run(signals)
}

func (s Server) run(signals <-chan os.Signal) (err error) {
	if s.Rooms == nil {
		return errors.New("lobby: Server.Rooms is required")
	}
	listener := s.Listener
	if listener == nil {
		listener, err = net.Listen("tcp", cmp.Or(s.Addr, ":8080"))
		if err != nil {
			return err
		}
	}
	// The manager has logged a failure and tries on, and resuming clients are told to.
	restoring, stop := context.WithTimeout(context.Background(), restoreTimeout)
	_ = s.Rooms.Restore(restoring)
	stop()
	server := &http.Server{
		Handler:           s.withHealth(),
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       requestTimeout,
		WriteTimeout:      responseTimeout,
		IdleTimeout:       keepAliveTimeout,
		ErrorLog:          slog.NewLogLogger(s.Rooms.Logger().Handler(), slog.LevelWarn),
	}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	fmt.Fprintln(cmp.Or[io.Writer](s.Output, os.Stdout), "Open", pageURL(listener.Addr()))

	select {
	case err = <-failed:
	case first := <-signals:
		if first == syscall.SIGTERM {
			s.drain(signals)
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	if stuck := s.Rooms.Shutdown(ctx); stuck != nil {
		return fmt.Errorf("a room did not close within %v: %w", shutdownTimeout, stuck)
	}
	time.Sleep(farewell)
	return err
}

func (s Server) drain(signals <-chan os.Signal) {
	limit := cmp.Or(s.Drain, 10*time.Second)
	s.Rooms.Logger().Info("draining", "games", s.Rooms.Stats().Playing, "limit", max(limit, 0))
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	go func() {
		select {
		case <-signals:
			cancel()
		case <-ctx.Done():
		}
	}()
	if err := s.Rooms.Drain(ctx); err != nil {
		s.Rooms.Logger().Info("closing the games that are still running", "reason", room.Shutdown)
	}
}

func (s Server) withHealth() http.Handler {
	health := Health(s.Rooms)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/healthz" && !wantsWebSocket(r):
			health.ServeHTTP(w, r)
		case s.Handler != nil:
			s.Handler.ServeHTTP(w, r)
		case strings.HasPrefix(r.URL.Path, "/debug/"):
			http.NotFound(w, r)
		default:
			http.DefaultServeMux.ServeHTTP(w, r)
		}
	})
}

// Health answers 200 while the manager takes new rooms, and 503 once it is draining.
func Health(rooms *room.Manager) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if rooms.Draining() {
			http.Error(w, string(room.Draining), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
}

func pageURL(addr net.Addr) string {
	host, port, err := net.SplitHostPort(addr.String())
	if err != nil {
		return addr.String()
	}
	if net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, port) + "/"
}
