//go:build linux

package bench

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	json "github.com/goccy/go-json"
)

// patience is how long a process may take to say that it is ready.
const patience = 3 * time.Minute

// process is a child whose stdout and stderr are read as one list of lines.
type process struct {
	cmd  *exec.Cmd
	done chan struct{}

	mu    sync.Mutex
	lines []string
}

// start runs a program on the given cores, from which Go also takes GOMAXPROCS.
func start(ctx context.Context, cores string, words ...string) (*process, error) {
	cmd := exec.CommandContext(ctx, "taskset", append([]string{"-c", cores}, words...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &process{cmd: cmd, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			p.mu.Lock()
			p.lines = append(p.lines, lines.Text())
			p.mu.Unlock()
		}
		_ = cmd.Wait() // await reports a process that ends too soon
	}()
	return p, nil
}

func (p *process) stop() {
	_ = p.cmd.Process.Kill() // it may have ended by itself
	<-p.done
}

func (p *process) output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return strings.Join(p.lines, "\n")
}

// await returns the pattern's last group, once a line matches it.
func (p *process) await(pattern string) (string, error) {
	wanted, deadline := regexp.MustCompile("(?m)"+pattern), time.After(patience)
	for ended := false; ; {
		output := p.output()
		if groups := wanted.FindStringSubmatch(output); groups != nil {
			return groups[len(groups)-1], nil
		}
		if ended {
			return "", fmt.Errorf("%s never printed %s:\n%s", p.cmd.Args[3], pattern, output[max(0, len(output)-2000):])
		}
		select {
		case <-p.done:
			ended = true
		case <-deadline:
			ended = true
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// result decodes the JSON object that the process ends with.
func (p *process) result(into any) error {
	line, err := p.await(`^\{.*\}$`)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(line), into)
}

// usage is a process's user and system time, and its resident memory in KiB.
type usage struct {
	at       time.Time
	cpu      time.Duration
	resident float64
}

func (p *process) usage() (usage, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.cmd.Process.Pid))
	if err != nil {
		return usage{}, fmt.Errorf("%w:\n%s", err, p.output())
	}
	return parseStat(string(stat), time.Now()), nil
}

// parseStat reads the fields of proc_pid_stat(5), whose times are in hundredths of a second.
func parseStat(stat string, at time.Time) usage {
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:]) // the name may hold spaces
	field := func(number int) int {
		value, _ := strconv.Atoi(fields[number-3])
		return value
	}
	return usage{at, time.Duration(field(14)+field(15)) * 10 * time.Millisecond, float64(field(24)*os.Getpagesize()) / 1024}
}
