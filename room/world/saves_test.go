package world_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/world"
	"github.com/gridtick/gridtick/transport"
)

func level(n int) func(*save) { return func(s *save) { s.Level = n } }

// withAndWithoutCheckpoints also runs a test on a game that is no room.Saver.
func withAndWithoutCheckpoints(t *testing.T, test func(t *testing.T, s *site)) {
	t.Run("checkpoints", func(t *testing.T) { run(t, test) })
	t.Run("none", func(t *testing.T) {
		run(t, func(t *testing.T, s *site) {
			s.unsaveable = true
			test(t, s)
		})
	})
}

func (s *site) refusal(identity string) transport.Reason {
	s.t.Helper()
	err := s.wait(s.connect(identity).QuickMatch(client.Request{}))
	if err == nil {
		return "no refusal"
	}
	return transport.ReasonOf(err)
}

func TestASaveIsWrittenWhenItChangesAndWheneverItLeavesARoom(t *testing.T) {
	withAndWithoutCheckpoints(t, func(t *testing.T, s *site) {
		v := s.start()
		ann := s.login("Ann <é>")
		ann.change(level(1))
		s.pass(2 * time.Second)
		expect(t, "after 2 s", s.stored("Ann <é>").Save.Level, 1)
		expect(t, "identity", s.stored("Ann <é>").Identity, "Ann <é>")

		ann.change(level(2))
		ann.move("cave")
		expect(t, "after a transfer", s.stored("Ann <é>").Save.Level, 2)

		ann.change(level(3))
		s.must(s.wait(ann.Leave()))
		left := s.stored("Ann <é>")
		expect(t, "after leaving", []any{left.Save.Level, left.Zone, left.Holder == nil}, "[3 cave true]")

		s.login("Ann <é>").change(level(4))
		v.terminate()
		expect(t, "after a shutdown", s.stored("Ann <é>").Save.Level, 4)
	})
}

func TestASaveThatDoesNotChangeIsNotWritten(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		v := s.start()
		s.login("ann")
		s.pass(2 * time.Second)
		v.link.setFault(func(call, collection string) (delay time.Duration, before, after bool) {
			if collection == "saves" {
				t.Errorf("a %s", call)
			}
			return 0, false, false
		})
		s.pass(10 * time.Second)
		v.link.setFault(nil)
	})
}

func TestASaveThatCannotBeLoadedIsRefusedAndKept(t *testing.T) {
	for stored, want := range map[string]room.Reason{
		``:                                      world.BadSave,
		`{"format":1,"save":{"lev`:              world.BadSave,
		`{"level":3}`:                           world.BadSave,
		`{"format":1,"save":null}`:              world.BadSave,
		`{"format":1,"save":{"level":"three"}}`: world.BadSave,
		`{"format":1,"version":1,"save":{}}`:    world.NewerSave,
		`{"format":2,"version":"other"}`:        world.NewerSave,
	} {
		run(t, func(t *testing.T, s *site) {
			s.put("ann", stored)
			v := s.start()
			expect(t, stored, s.refusal("ann"), want)
			expect(t, "seats taken", v.Stats().Players, 0)
			v.terminate()
			expect(t, "what is stored", s.raw("ann"), stored)
			expect(t, "the log names the player", strings.Contains(s.logged(), "identity=ann"), true)
		})
	}
}

func TestNobodyGetsAnEmptySaveWhileTheStoreIsDown(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		s.put("ann", `{"format":1,"save":{"level":7}}`)
		v := s.start()
		v.link.setFault(down)
		expect(t, "refusal", s.refusal("ann"), world.SaveUnavailable)
		// The claim happens, and is reported as failed.
		v.link.setFault(func(call, collection string) (delay time.Duration, before, after bool) {
			return 0, false, call == "put" && collection == "saves"
		})
		expect(t, "refusal", s.refusal("ann"), world.SaveUnavailable)
		v.link.setFault(nil)
		expect(t, "level", s.login("ann").save().Level, 7)
	})
}

func TestPlayGoesOnWhileTheStoreIsDownAndWritingResumes(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		v := s.start()
		ann := s.login("ann")
		v.link.setFault(down)
		ann.change(level(5))
		durable := false
		ann.do(func(_ *room.Room, me *room.Player) { s.world.Together(func(err error) { durable = err == nil }, me) })
		s.pass(30 * time.Second)
		expect(t, "durable while down", durable, false)
		v.link.setFault(nil)
		s.pass(2 * time.Second)
		expect(t, "durable", durable, true)
		expect(t, "level", s.stored("ann").Save.Level, 5)
		ann.expect()
	})
}

func TestAnAnonymousClientIsRefused(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		s.start()
		expect(t, "refusal", s.refusal(""), world.NoIdentity)
	})
}

func TestAFieldThatWouldNotBeSavedIsRefusedAtTheStart(t *testing.T) {
	defer func() { expect(t, "the panic names it", strings.Contains(fmt.Sprint(recover()), ".coins"), true) }()
	world.New(world.Options[struct{ coins int }]{})
}

func TestNewSaveIsForNewcomersAlone(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		s.options.NewSave = func(who room.Identity) save { return save{Items: []string{who.ID + "'s sword"}} }
		s.put("ann", `{"format":1,"save":{"level":7}}`)
		s.start()
		expect(t, "ann", s.login("ann").save(), save{Level: 7})
		expect(t, "bob", s.login("bob").save().Items, "[bob's sword]")
	})
}

func TestAnOlderSaveIsMigratedAlsoFromACheckpoint(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		s.put("bob", `{"format":1,"version":0,"save":{"level":2}}`)
		s.put("eve", `{"format":1,"version":0,"save":{"level":13}}`)
		old := s.start()
		ann := s.login("ann")
		ann.change(level(1))
		old.terminate()

		s.options.Version = 1
		s.options.Migrate = func(_ int, stored json.RawMessage) (migrated save, err error) {
			err = json.Unmarshal(stored, &migrated)
			if migrated.Level == 13 {
				return migrated, errors.New("unlucky")
			}
			migrated.Level *= 10
			return migrated, err
		}
		s.start()
		s.login("bob")
		expect(t, "a failed migration", s.refusal("eve"), world.BadSave)
		s.pass(3 * time.Second)
		for who, want := range map[string]string{"ann": "[1 10]", "bob": "[1 20]", "eve": "[0 13]"} {
			expect(t, who, []int{s.stored(who).Version, s.stored(who).Save.Level}, want)
		}
	})
}

func TestAGameRefusesAJoinAfterSlowWork(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		s.zone.Admit = func(_ context.Context, _ room.Info, req room.Request) error {
			time.Sleep(time.Second)
			if req.Identity.ID == "fay" {
				panic("a bug")
			}
			return map[string]error{"bob": room.Reason("banned"), "eve": errors.New("secret")}[req.Identity.ID]
		}
		s.options.Admit = func(_ context.Context, _ room.Identity, loaded *save) error {
			if loaded.Level < 0 {
				return room.Reason("in_debt")
			}
			return nil
		}
		s.put("dan", `{"format":1,"save":{"level":-1}}`)
		v := s.start()
		ann := s.login("ann")
		for who, want := range map[string]room.Reason{
			"bob": "banned", "dan": "in_debt", "eve": room.NotAdmitted, "fay": room.GamePanic,
		} {
			expect(t, who, s.refusal(who), want)
		}
		expect(t, "seats taken", v.Stats().Players, 1)
		expect(t, "ticks that overran", v.Stats().Overruns, 0)
		expect(t, "bob's save", s.raw("bob"), "")
		ann.expect()
	})
}

func TestTheSampleOfFormat1Opens(t *testing.T) {
	for outcome, want := range map[string]string{"": "[sword lamp]", `"aborted"`: "[sword lamp]", `"committed"`: "[sword]"} {
		run(t, func(t *testing.T, s *site) {
			sample, err := os.ReadFile("testdata/save-1.json")
			s.must(err)
			s.put("ann", string(sample))
			if outcome != "" {
				_, _, err = s.disk.Put(t.Context(), "saves-trades", "k3vq7mzp2xw5r6tn4jhd7c2ybe", []byte(outcome), 0)
				s.must(err)
			}
			s.options.Version = 2
			s.start()
			ann := s.login("ann")
			expect(t, "items", ann.save().Items, want)
			expect(t, "zone", ann.zone(), "cave")
		})
	}
}

func TestACommittedTradeSaysWhereAPlayerLastWas(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		s.put("ann", `{"format":1,"zone":"town","save":{},"trade":{"id":"t","zone":"cave","save":{}}}`)
		_, _, err := s.disk.Put(t.Context(), "saves-trades", "t", []byte(`"committed"`), 0)
		s.must(err)
		s.start()
		expect(t, "zone", s.login("ann").zone(), "cave")
	})
}

func give(s *site, from, to *player, done func(error)) {
	from.do(func(r *room.Room, giver *room.Player) {
		a, b := s.world.Save(giver), s.world.Save(to.in(r))
		b.Items = append(b.Items, a.Items...)
		a.Items = nil
		s.world.Together(done, giver, to.in(r))
	})
}

func TestATradeIsWholeOrNotThereAfterACrashAtAnyWrite(t *testing.T) {
	for _, unsaveable := range []bool{false, true} {
		outcomes := map[string]bool{}
		for writes := range 9 {
			run(t, func(t *testing.T, s *site) {
				s.unsaveable = unsaveable
				s.put("ann", `{"format":1,"save":{"items":["sword"]}}`)
				v := s.start()
				ann, bob := s.login("ann"), s.login("bob")
				s.pass(2 * time.Second)
				left := writes
				v.link.setFault(func(call, _ string) (delay time.Duration, before, after bool) {
					if call != "get" {
						left--
					}
					return 0, left < 0, false
				})
				durable := false
				give(s, ann, bob, func(err error) { durable = err == nil })
				v.kill()
				s.start()
				got := strings.Join(s.login("ann").save().Items, "") + "/" + strings.Join(s.login("bob").save().Items, "")
				outcomes[got] = true
				if got != "/sword" && (durable || got != "sword/") {
					t.Errorf("after %d writes, with durable %v: %s", writes, durable, got)
				}
			})
		}
		expect(t, "outcomes", outcomes, "map[/sword:true sword/:true]")
	}
}

func TestATradeLeavesNothingBehind(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		s.start()
		give(s, s.login("ann"), s.login("bob"), nil)
		names, err := s.disk.List(t.Context(), "saves-trades")
		s.must(err)
		expect(t, "outcomes kept", names, "[]")
		expect(t, "a trade in the record", strings.Contains(s.raw("ann"), "trade"), false)
	})
}

func TestATradeWithASaveThatWasTakenIsCalledOff(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		s.put("ann", `{"format":1,"save":{"items":["sword"]}}`)
		s.start()
		ann, bob := s.login("ann"), s.login("bob")
		s.pass(2 * time.Second)
		const edited = `{"format":1,"save":{"items":["sword"],"level":9}}`
		s.put("ann", edited)
		var outcome error
		give(s, ann, bob, func(err error) { outcome = err })
		s.pass(3 * time.Second)
		expect(t, "outcome", outcome, room.Replaced)
		ann.expect("left replaced")
		bob.expect("left replaced")
		expect(t, "ann", s.raw("ann"), edited)
		expect(t, "bob", s.login("bob").save().Items, "[]")
	})
}

func TestAnItemIsOnTheGroundOrInASaveAfterACrashAtAnyMoment(t *testing.T) {
	for _, collection := range []string{"rooms", "saves"} {
		run(t, func(t *testing.T, s *site) {
			s.put("ann", `{"format":1,"save":{"items":["sword"]}}`)
			v := s.start()
			ann := s.login("ann")
			ann.do(func(r *room.Room, _ *room.Player) { *groundOf(r) = []string{"coin"} })
			s.pass(2 * time.Second)
			// Only one of the two would reach the store.
			v.link.setFault(func(_, to string) (delay time.Duration, before, after bool) { return 0, to == collection, false })
			ann.do(func(r *room.Room, me *room.Player) {
				mine := s.world.Save(me)
				mine.Items, *groundOf(r) = *groundOf(r), mine.Items
			})
			s.pass(5 * time.Second)
			v.kill()
			s.start()
			s.pass(3 * time.Second)
			var all []string
			ann.do(func(r *room.Room, _ *room.Player) { all = slices.Concat(s.stored("ann").Save.Items, *groundOf(r)) })
			expect(t, "held, then on the ground", all, map[string]string{"rooms": "[sword coin]", "saves": "[coin sword]"}[collection])
		})
	}
}

func TestAPanicInTheMiddleOfATradeWritesNeitherSide(t *testing.T) {
	withAndWithoutCheckpoints(t, func(t *testing.T, s *site) {
		s.put("ann", `{"format":1,"save":{"items":["sword"]}}`)
		s.start()
		s.login("ann")
		bob := s.login("bob")
		s.pass(2 * time.Second)
		bob.change(func(mine *save) {
			mine.Items = []string{"sword"}
			panic("before ann has given it up")
		})
		s.pass(3 * time.Second)
		expect(t, "ann", s.login("ann").save().Items, "[sword]")
		expect(t, "bob", s.login("bob").save().Items, "[]")
	})
}
