package world_test

import (
	"testing"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/roomtest"
	"github.com/gridtick/gridtick/transport/netsim"
)

func as(identity string) *roomtest.ClientOptions {
	return &roomtest.ClientOptions{Identity: room.Identity{ID: identity}}
}

func TestADoorTakesAtMostARoundTripAndThreeTicksAndKeepsTheStep(t *testing.T) {
	const oneWay = 3 * period
	roomtest.RunWithStore(t, zones, func(t *testing.T, s *roomtest.Server) {
		options := as("ann")
		options.Link = netsim.Options{Latency: oneWay}
		ann := s.Join("Ann", options)
		roomtest.Predict(ann, walk)
		roomtest.SetInput(ann, Input{DX: 1})
		s.Until(func() bool { return roomtest.Read[Hero](s, ann.Game().Me().Predicted()).X > 9 })
		atTheDoor := time.Now()
		s.Until(func() bool { return ann.Room().Properties["map"] == "cave" && ann.Game().Me() != nil })
		if took := time.Since(atTheDoor); took > 2*oneWay+3*period {
			t.Errorf("from the door to the cave's first snapshot took %v", took)
		}
		expect(t, "where she arrives", roomtest.Latest[Hero](ann, ann).X, 1)

		s.Step(20)
		predicted := roomtest.Read[Hero](s, ann.Game().Me().Predicted())
		expect(t, "she predicts in the cave", predicted.X > roomtest.Latest[Hero](ann, ann).X, true)
		expect(t, "corrections", ann.Game().Stats().Corrections, 0)
	})
}

func TestAGiftAndADoorOutlastARestart(t *testing.T) {
	roomtest.RunWithStore(t, zones, func(t *testing.T, s *roomtest.Server) {
		ann := s.Join("Ann", as("ann"))
		s.Join("Bob", as("bob"))
		s.Do(ann, func(r *room.Room) { giveCoin(r.Members()[1], r.Members()[0]) })
		roomtest.SetInput(ann, Input{DX: 1})
		s.Until(func() bool { return ann.Room().Properties["map"] == "cave" })
		s.Restart()
		expect(t, "zone", ann.Room().Properties["map"], "cave")
		s.Do(ann, func(r *room.Room) { expect(t, "coins", realm.Save(r.Members()[0]).Coins, 1) })
	})
}
