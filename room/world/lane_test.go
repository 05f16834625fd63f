package world_test

import (
	"testing"
	"time"

	"github.com/gridtick/gridtick/room/roomtest"
	"github.com/gridtick/gridtick/transport/lane"
	"github.com/gridtick/gridtick/transport/netsim"
)

func TestALaneGoesThroughADoorAndComesBackAfterAResumeAndARestart(t *testing.T) {
	roomtest.RunWithStore(t, zones, func(t *testing.T, s *roomtest.Server) {
		options := as("ann")
		options.Link = netsim.Options{Latency: 50 * time.Millisecond}
		options.Lane = &lane.Options{}
		ann := s.Join("Ann", options)
		roomtest.Predict(ann, walk)
		roomtest.SetInput(ann, Input{})
		ann.Link().Set(netsim.Options{Latency: 50 * time.Millisecond, Loss: 0.05, Reorder: 0.1})
		s.Until(func() bool { return ann.Lane().Open })

		roomtest.SetInput(ann, Input{DX: 1})
		s.Until(func() bool { return ann.Room().Properties["map"] == "cave" && ann.Game().Me() != nil })
		roomtest.SetInput(ann, Input{})
		expect(t, "a lane in the cave", ann.Lane().Open, true)

		// Her next links are clean, so only the memory of this one asks for a lane.
		for _, interrupt := range []func(){ann.Link().Cut, s.Restart} {
			s.Step(10)
			interrupt()
			s.Step(60)
			expect(t, "a lane on the next connection", ann.Lane().Open, true)
		}
		expect(t, "zone", ann.Room().Properties["map"], "cave")
		expect(t, "corrections", ann.Game().Stats().Corrections, 0)
	})
}
