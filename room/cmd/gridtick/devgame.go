package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"
)

const (
	startTimeout = 2 * time.Minute // a game may compile its step to WebAssembly first
	stopTimeout  = 10 * time.Second
	keptOutput   = 4 << 10
)

var (
	addrFlag  = regexp.MustCompile(`(?m)^\s+-addr\s`)
	stateFlag = regexp.MustCompile(`(?m)^\s+-state\s`)
)

// build compiles a package into dir, and returns a program that is named after its content.
func build(ctx context.Context, pkg, dir string) (string, error) {
	latest := filepath.Join(dir, "latest.exe") // Windows needs the suffix, and others do not mind it
	// Debugging tables are much of the time that linking takes.
	if err := runTool(ctx, ".", "go", "build", "-buildvcs=false", "-ldflags=-w", "-o", latest, pkg); err != nil {
		return "", err
	}
	content, err := os.ReadFile(latest)
	if err != nil {
		return "", err
	}
	if bytes.HasPrefix(content, []byte("!<arch>")) { // what Go makes of any other package than main
		return "", fmt.Errorf("package %s is not a program: name the one that has func main", pkg)
	}
	sum := sha256.Sum256(content)
	program := filepath.Join(dir, fmt.Sprintf("game-%x.exe", sum[:8]))
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	return program, os.WriteFile(program, content, 0o700)
}

// gameServer is the game's process, on a loopback port of its own behind the proxy.
type gameServer struct {
	addr  string
	state string
	args  []string
	// replacing is held during a restart, so that requests can wait it out.
	replacing sync.RWMutex

	output  *gameOutput
	process *exec.Cmd
	exited  chan struct{} // nil while there is no process
}

func newGameServer(state string, args []string, log io.Writer) (*gameServer, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	addr := free.Addr().String()
	output := &gameOutput{log: log, hidden: "Open http://" + addr + "/\n"}
	return &gameServer{addr: addr, state: state, args: args, output: output}, free.Close()
}

func (g *gameServer) running() bool { return g.exited != nil }

func (g *gameServer) awaitRestart() {
	g.replacing.RLock()
	defer g.replacing.RUnlock()
}

// replace stops the running game, which saves its matches, and starts the program.
func (g *gameServer) replace(ctx context.Context, program string) error {
	args, err := g.argsFor(ctx, program)
	if err != nil {
		return err
	}
	g.replacing.Lock()
	defer g.replacing.Unlock()
	g.stop()

	g.output.last = nil
	process := exec.Command(program, args...)
	process.Stdout = g.output
	process.Stderr = g.output
	process.WaitDelay = time.Second
	if err := process.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	go func() {
		_ = process.Wait() // died reads the state
		close(exited)
	}()
	g.process = process
	g.exited = exited
	return g.awaitListening(ctx)
}

// argsFor asks the program which flags it takes.
func (g *gameServer) argsFor(ctx context.Context, program string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	help, err := exec.CommandContext(ctx, program, "-h").CombinedOutput()
	if !addrFlag.Match(help) {
		if err != nil && ctx.Err() == nil {
			return nil, fmt.Errorf("the game did not start (%w):\n%s", err, bytes.TrimSpace(help))
		}
		return nil, errors.New("the game has no -addr flag: add one, and give it to lobby.Server")
	}
	args := []string{"-addr", g.addr}
	if stateFlag.Match(help) {
		args = append(args, "-state", g.state)
	} else if g.process == nil {
		fmt.Fprintln(g.output.log, "gridtick: each restart will end the matches: to keep them, give the game a -state flag (docs/checkpoints.md)")
	}
	return append(args, g.args...), nil
}

func (g *gameServer) awaitListening(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		select {
		case <-g.exited:
			return g.died()
		case <-ctx.Done():
			g.stop()
			return errors.New("the game did not listen: give its -addr flag to lobby.Server")
		case <-time.After(20 * time.Millisecond):
		}
		conn, err := net.Dial("tcp", g.addr)
		if err == nil {
			return conn.Close()
		}
	}
}

// died takes note that the process has exited, and says how.
func (g *gameServer) died() error {
	g.exited = nil
	return fmt.Errorf("the game stopped (%v):\n%s", g.process.ProcessState, bytes.TrimSpace(g.output.last))
}

func (g *gameServer) stop() {
	if !g.running() {
		return
	}
	patience := stopTimeout
	if g.process.Process.Signal(os.Interrupt) != nil {
		patience = 0 // Windows has no such signal, so there matches go on from their last checkpoint
	}
	select {
	case <-g.exited:
	case <-time.After(patience):
		_ = g.process.Process.Kill() // it may just have exited
		<-g.exited
	}
	g.exited = nil
}

// gameOutput passes on what the game prints, and keeps the end of it for the page.
type gameOutput struct {
	log    io.Writer
	hidden string // the line with the game's own address, which goes round the proxy
	last   []byte
}

func (o *gameOutput) Write(text []byte) (int, error) {
	o.last = append(o.last, text...)
	o.last = o.last[max(0, len(o.last)-keptOutput):]
	_, err := io.WriteString(o.log, strings.Replace(string(text), o.hidden, "", 1))
	return len(text), err
}
