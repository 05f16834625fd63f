package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/transport"
)

const (
	leastTickPercent = 97
	mostLatePercent  = 5 // of the bots' own turns
	// rest lets a server close the rooms of one trial, and end its overload, before the next.
	rest = 3 * time.Second
)

// capacity is the result of -find. Its Report is that of the most rooms that held.
type capacity struct {
	Report
	Rooms int `json:"rooms"`
	// Limit says what happened with more rooms.
	Limit string `json:"limit"`
}

// trial plays a number of rooms. Its limit is why they were too many, or "".
type trial func(rooms int) (r Report, limit string, err error)

// search doubles the rooms until they are too many, and then halves the gap until it is within a tenth.
// If it is interrupted, it returns what it has found so far.
func search(first, most int, try trial) (capacity, error) {
	found := capacity{Limit: "no more were tried: raise -find"}
	tooMany := 0
	for rooms := first; ; {
		report, limit, err := try(rooms)
		if errors.Is(err, context.Canceled) {
			found.Limit = fmt.Sprintf("with %d, the search was stopped", rooms)
			return found, nil
		}
		if err != nil {
			return found, err
		}
		if limit == "" {
			found.Report = report
			found.Rooms = rooms
		} else {
			found.Limit = fmt.Sprintf("with %d, %s", rooms, limit)
			tooMany = rooms
		}
		switch {
		case found.Rooms == most, tooMany > 0 && tooMany-found.Rooms <= max(1, found.Rooms/10):
			return found, nil
		case tooMany > 0:
			rooms = (found.Rooms + tooMany) / 2
		default:
			rooms = min(2*rooms, most)
		}
	}
}

// trials returns a trial that plays on the real server, and prints a line for each.
func trials(ctx context.Context, o Options, progress io.Writer) trial {
	o.impatient = true
	o.Ready = nil
	o.Progress = nil
	var calm Report // of the first trial that held, which shows the network's own delay
	var pause time.Duration
	return func(rooms int) (Report, string, error) {
		watch(ctx, pause, func() {})
		pause = rest
		fmt.Fprintf(progress, "trying %d rooms\n", rooms)
		o.Rooms = rooms
		report, err := Run(ctx, o)
		switch {
		case ctx.Err() != nil:
			return report, "", ctx.Err()
		case isLimit(err):
			return report, fmt.Sprintf("the server refused (%v)", err), nil
		case err != nil:
			return report, "", err
		}
		limit := judge(report, calm)
		fmt.Fprintf(progress, "%s; %s\n", describe(report), cmp.Or(limit, "they held"))
		if limit == "" && calm.Players == 0 {
			calm = report
		}
		return report, limit, nil
	}
}

func isLimit(err error) bool {
	for _, limit := range []error{room.Overloaded, room.TooManyRooms, transport.TooManyConnections, errStuck} {
		if errors.Is(err, limit) {
			return true
		}
	}
	return false
}

// judge says how a run overran, if it did. Late bots come first, since they spoil the other figures.
func judge(r, calm Report) string {
	switch {
	case r.latePercent > mostLatePercent:
		return "the bots fell behind, so the server may hold more: give them a machine of their own"
	case r.Errors > 0:
		return "a bot failed: " + r.LastError
	case r.TickPercent < leastTickPercent:
		return fmt.Sprintf("the server ran only %.0f%% of its ticks", r.TickPercent)
	case calm.Players > 0 && r.AckP99 > calm.AckP99+2*r.tickMilliseconds:
		return fmt.Sprintf("inputs waited over two ticks longer (ack p99 %.0f ms)", r.AckP99)
	}
	return ""
}
