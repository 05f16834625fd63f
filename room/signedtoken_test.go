package room_test

import (
	"testing"
	"time"

	"github.com/gridtick/gridtick/room"
)

// A restored room cannot know whether its player got a later token than the checkpoint's, so it must take that one.
func TestATokenThatWasSpentJustBeforeACrashWorksForTheResumeWindowAtMost(t *testing.T) {
	for wait, want := range map[time.Duration]room.Reason{19 * time.Second: "", 21 * time.Second: room.BadToken} {
		kept(t, func(t *testing.T, disk room.Store) {
			old := boot(t, disk, tallied(nil))
			first := old.enter(room.Request{})
			first.say(t, "x")
			bob := old.enter(room.Request{Room: first.room()})
			second := old.resume(first)
			second.say(t, "x")
			pass(2 * time.Second)
			old.link.down.Store(true)
			old.resume(second).say(t, "x")
			old.kill()

			next := reboot(t, disk, tallied(nil))
			next.resume(bob) // who keeps the room open
			same(t, "one spent before the checkpoint", next.present(first.token).refusal, room.BadToken)
			pass(wait)
			same(t, "one spent after it", next.present(second.token).refusal, want)
		})
	}
}
