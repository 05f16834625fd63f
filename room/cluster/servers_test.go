package cluster

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/store"
)

const beServer = "GRIDTICK_TEST_SERVER"

// briskPace takes a node for dead so soon that a loaded machine may do it by mistake, which must be harmless.
var briskPace = pace{
	poll: 10 * time.Millisecond, beat: 50 * time.Millisecond, lease: 700 * time.Millisecond, keep: time.Hour,
	answer: time.Second, request: patience,
	knock: 500 * time.Millisecond, sweep: 2 * time.Second, move: 10 * time.Millisecond, linger: 500 * time.Millisecond,
}

// serverSettings are those of a node that is a process, and stops as a real one does.
type serverSettings struct {
	NATS, Addr string
	Pace       string // a key of paces
	Unfenced   bool
}

var paces = map[string]pace{"default": defaultPace, "steady": steadyPace, "brisk": briskPace}

// unfenced is a store whose every write wins.
type unfenced struct{ store.Store }

// Put tries until it wins. After a lost race, or a timeout during a freeze, the room would learn that it is not the owner.
func (s unfenced) Put(ctx context.Context, collection, name string, value []byte, _ uint64) (uint64, bool, error) {
	for {
		attempt, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		_, version, err := s.Get(attempt, collection, name)
		won := false
		if err == nil {
			version, won, _ = s.Store.Put(attempt, collection, name, value, version)
		}
		cancel()
		if won {
			return version, true, nil
		}
		time.Sleep(time.Millisecond)
	}
}

// serveUntilSignal prints a line for each entry of a ledger, and lists its rooms at /rooms.
func serveUntilSignal(encoded string) {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	var settings serverSettings
	check(json.Unmarshal([]byte(encoded), &settings))
	go func() { // the test may have died
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	listener, err := net.Listen("tcp", settings.Addr)
	for ; err != nil; listener, err = net.Listen("tcp", settings.Addr) {
		time.Sleep(10 * time.Millisecond) // another socket has the port for a moment
	}
	report := func(roomID string, entry int) { fmt.Println("entry", roomID, entry) }
	rooms := room.NewManager(&room.Options{AllowOverload: true, HangTimeout: -1}, ledgerKind("ledger", report), stepperKind())
	node, err := Join(context.Background(), settings.NATS, rooms, &Options{
		PublicURL: "ws://" + listener.Addr().String() + "/", pace: paces[settings.Pace],
	})
	check(err)
	defer node.Close()
	if settings.Unfenced {
		rooms.SetStore(unfenced{node.store}, node.name())
	}
	list := func(w http.ResponseWriter, _ *http.Request) {
		for _, info := range rooms.Rooms() {
			fmt.Fprintln(w, info.ID)
		}
	}
	handler := lobby.Handler(rooms, &lobby.Options{Pages: http.HandlerFunc(list)})
	check(lobby.Server{Listener: listener, Rooms: rooms, Handler: handler, Drain: patience}.Run())
}

// fleet is a few nodes that are processes, each of which keeps its address when it is restarted.
type fleet struct {
	t        testing.TB
	settings serverSettings
	servers  []*serverProcess
	log      logBuffer

	mu      sync.Mutex
	entries map[string]int // how often each entry of a ledger was reported
	written map[string]int // by room id, how many entries
}

type serverProcess struct {
	*os.Process
	addr   string
	exited chan struct{}
	err    error // once it has exited
}

func startFleet(t testing.TB, size int, settings serverSettings) *fleet {
	settings.NATS = startNATS(t).url
	f := &fleet{t: t, settings: settings, entries: map[string]int{}, written: map[string]int{}}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(f.log.text.String())
		}
	})
	for range size {
		f.servers = append(f.servers, f.start("127.0.0.1:0"))
	}
	return f
}

// start returns once the process serves.
func (f *fleet) start(addr string) *serverProcess {
	settings := f.settings
	settings.Addr = addr
	encoded, err := json.Marshal(settings)
	must(f.t, err)
	self, err := os.Executable()
	must(f.t, err)
	command := exec.Command(self)
	command.Env = append(os.Environ(), beServer+"="+string(encoded))
	command.Stderr = &f.log
	_, err = command.StdinPipe()
	must(f.t, err)
	output, err := command.StdoutPipe()
	must(f.t, err)
	must(f.t, command.Start())

	p := &serverProcess{Process: command.Process, exited: make(chan struct{})}
	serving := make(chan string, 1)
	go func() {
		defer close(p.exited)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			if url, opened := strings.CutPrefix(lines.Text(), "Open http://"); opened {
				serving <- strings.TrimSuffix(url, "/")
			} else {
				f.note(lines.Text())
			}
		}
		p.err = command.Wait()
	}()
	f.t.Cleanup(func() {
		_ = p.Kill() // it may have exited
		<-p.exited
	})
	select {
	case p.addr = <-serving:
	case <-p.exited:
		f.t.Fatal("a node did not start:", p.err)
	}
	return p
}

func (f *fleet) note(line string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.entries[line]++
	f.written[strings.Fields(line)[1]]++
}

// restart waits for a process to exit, and starts another in its place.
func (f *fleet) restart(i int) {
	select {
	case <-f.servers[i].exited:
	case <-time.After(2 * patience):
		f.t.Fatal("a node did not exit")
	}
	f.servers[i] = f.start(f.servers[i].addr)
}

func (f *fleet) urls() (urls []string) {
	for _, p := range f.servers {
		urls = append(urls, "ws://"+p.addr+"/")
	}
	return urls
}

// roomsOn returns nothing for a node that does not answer.
func (f *fleet) roomsOn(i int) []string {
	once := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: patience}
	response, err := once.Get("http://" + f.servers[i].addr + "/rooms")
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	ids, _ := io.ReadAll(response.Body)
	return strings.Fields(string(ids))
}

// forks returns the entries that were reported twice.
func (f *fleet) forks() (twice []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for entry, reports := range f.entries {
		if reports > 1 {
			twice = append(twice, entry)
		}
	}
	return twice
}

// awaitEntries waits until each bot's room has written more. The first of them may have been under way, and the last was not.
func (f *fleet) awaitEntries(bots []*bot) {
	f.t.Helper()
	count := func(b *bot) int {
		f.mu.Lock()
		defer f.mu.Unlock()
		return f.written[b.room]
	}
	wanted := map[*bot]int{}
	for _, b := range bots {
		wanted[b] = count(b) + 3
	}
	awaitBots(f.t, "every room writes", bots, func(b *bot) bool { return count(b) >= wanted[b] })
}
