package netcode

import (
	"reflect"
	"slices"
	"time"
)

// maxPendingSeconds bounds the inputs that wait for a server that has gone quiet.
const maxPendingSeconds = 5

// A sampler turns an input that changes at any time into one for each step.
type sampler struct {
	layout *layout
	held   []uint64 // as last set
	tapped []uint64 // fields that were set since the last step, and were blank in it
	sent   []uint64 // in the last step
	next   []uint64
}

// SetInput sets the input that the following steps send, until it is set again; a client sends none before the first
// call. Call it as often as the controls change: a field that is set and goes back to zero between two steps is still
// sent once. If I differs from the server's input, the error from here or from receiving the welcome wraps
// [ErrMismatch].
func SetInput[I any](c *Client, input I) error {
	s := &c.sampler
	if t := reflect.TypeFor[I](); s.layout == nil || s.layout.goType != t {
		l, err := compile(t)
		if err == nil && c.welcomed {
			err = l.mismatch(c.input)
		}
		if err != nil {
			return err
		}
		// In a running game the schema is the same, and sent must stay what the server has.
		s.layout = l
		if !c.welcomed || len(s.sent) != l.words {
			s.reset()
		}
	}
	quantize(s.layout, &input, &s.held)
	for _, f := range s.layout.leaves {
		if isBlank(f.in(s.sent)) && !isBlank(f.in(s.held)) {
			copy(f.in(s.tapped), f.in(s.held))
		}
	}
	return nil
}

func (s *sampler) reset() {
	if s.layout != nil {
		s.sent = resized(s.sent, s.layout.words)
		s.tapped = resized(s.tapped, s.layout.words)
	}
}

// take returns the previous step's input and this step's.
func (s *sampler) take() (previous, input []uint64) {
	s.next = append(s.next[:0], s.held...)
	for _, f := range s.layout.leaves {
		if isBlank(f.in(s.held)) {
			copy(f.in(s.next), f.in(s.tapped))
		}
	}
	clear(s.tapped)
	s.sent, s.next = s.next, s.sent
	return s.next, s.sent
}

func isBlank(record []uint64) bool {
	return !slices.ContainsFunc(record, func(word uint64) bool { return word != 0 })
}

// step sends one input and predicts it.
func (c *Client) step(now time.Duration) {
	p := &c.predictor
	c.rest()
	if len(p.sentAt) >= maxPendingSeconds*c.tickRate {
		return
	}
	previous, input := c.sampler.take()
	view := int64(round(c.timeline.drawn * viewSteps))
	c.out.start(inputMessage)
	c.out.svar(view-c.sentView-viewSteps, 3)
	c.input.writeMembers(&c.out, previous, input, everything)
	c.sentView = view
	c.stats.Inputs++
	c.send()
	c.addPending(now, uint64(view/viewSteps), input)
}
