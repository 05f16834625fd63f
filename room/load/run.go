package load

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"sync"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/visit"
)

const (
	gatherers     = 8 // rooms that are being filled at once
	botsPerDriver = 500
	// stuckAfter ends a run in which no further bot gets to play.
	stuckAfter = time.Minute
)

var errStuck = errors.New("not all bots got to play")

// Options describe a load.
type Options struct {
	Game Game
	// URL is the lobby's.
	URL string
	// Rooms of Players each.
	Rooms, Players int
	// Once all are playing, the run is WarmUp, which is not measured, and then For.
	WarmUp, For time.Duration
	// Churn, if set, is about how long a room lasts before new bots make another.
	// Links are also cut at random.
	Churn time.Duration
	// Wait keeps the bots in their rooms without starting the games.
	Wait bool
	// HTTPClient, if set, opens the bots' connections.
	HTTPClient *http.Client
	// Ready is called once all are playing, and Progress every second. Either may be nil.
	Ready    func()
	Progress func(Report)

	visitor   visit.Visitor
	impatient bool // gives up on a server that is overloaded
}

// Run plays the load. If ctx ends, it returns the figures so far. An error means
// that the bots never all got to play.
func Run(ctx context.Context, o Options) (Report, error) {
	if o.Rooms < 1 || o.Players < 1 {
		return Report{}, errors.New("load: Rooms and Players must be above 0")
	}
	if o.Progress == nil {
		o.Progress = func(Report) {}
	}
	total := o.Rooms * o.Players
	t := &tally{}
	drivers := make([]*driver, min(runtime.GOMAXPROCS(0), 1+total/botsPerDriver))
	var workers sync.WaitGroup
	defer func() {
		workers.Wait()
		for _, d := range drivers {
			d.dismiss()
		}
	}()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	t.restart()
	wanted := make(chan struct{}, o.Rooms)
	replace := func() { wanted <- struct{}{} }
	for range o.Rooms {
		replace()
	}
	for i := range drivers {
		drivers[i] = &driver{
			options: &o, random: rand.New(rand.NewPCG(uint64(i), 2)),
			arrivals: make(chan *party, o.Rooms), replace: replace, tally: t,
		}
		workers.Go(func() { drivers[i].run(ctx) })
	}
	workers.Go(func() { supply(ctx, &o, wanted, drivers, stop) })

	report := func() Report { return t.report(total) }
	if err := awaitAll(ctx, &o, report); err != nil {
		return report(), err
	}
	if o.Ready != nil {
		o.Ready()
	}
	for _, length := range []time.Duration{o.WarmUp, o.For} {
		t.restart()
		watch(ctx, length, func() { o.Progress(report()) })
	}
	if err := context.Cause(ctx); err != nil && !errors.Is(err, context.Canceled) {
		t.countError(err)
	}
	return report(), nil
}

// supply gathers a party for each one that is wanted, until ctx ends.
func supply(ctx context.Context, o *Options, wanted <-chan struct{}, drivers []*driver, fail func(error)) {
	var running sync.WaitGroup
	turns := make(chan struct{}, gatherers)
	for n := 0; ctx.Err() == nil; n++ {
		select {
		case <-ctx.Done():
		case <-wanted:
			turns <- struct{}{}
			running.Go(func() {
				defer func() { <-turns }()
				p, err := gatherPatiently(ctx, o, uint64(n))
				if err != nil {
					fail(fmt.Errorf("filling a room of %d: %w", o.Players, err))
				} else {
					drivers[n%len(drivers)].arrivals <- p
				}
			})
		}
	}
	running.Wait()
}

// gatherPatiently tries again, as a player would, while the server says that it is too busy.
func gatherPatiently(ctx context.Context, o *Options, seed uint64) (*party, error) {
	for {
		p, err := gather(ctx, o, seed)
		if o.impatient || !errors.Is(err, room.Overloaded) {
			return p, err
		}
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(time.Second):
		}
	}
}

func awaitAll(ctx context.Context, o *Options, report func() Report) error {
	const look = 50 * time.Millisecond
	arrived, changed := 0, time.Now()
	for n := 1; ; n++ {
		r := report()
		switch {
		case r.Players == o.Rooms*o.Players:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case r.Players != arrived:
			arrived, changed = r.Players, time.Now()
		case time.Since(changed) > stuckAfter:
			return fmt.Errorf("%w, but only %d", errStuck, arrived)
		}
		if n%int(time.Second/look) == 0 {
			o.Progress(r)
		}
		time.Sleep(look)
	}
}

// watch calls show every second for the given time.
func watch(ctx context.Context, length time.Duration, show func()) {
	ctx, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	for seconds := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-seconds:
			show()
		}
	}
}
