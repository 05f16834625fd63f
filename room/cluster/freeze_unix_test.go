//go:build unix

package cluster

import (
	"syscall"
	"testing"
)

func TestAFrozenOrKilledNodeIsLoggedAndOneThatLeavesIsNot(t *testing.T) {
	t.Parallel()
	broker, log := startNATS(t), &logBuffer{}
	observer := startNode(t, broker, nodeOptions{Options: Options{pace: mortalPace}, rooms: log.options()})
	leaver := startNode(t, broker, nodeOptions{})
	meet(t, 2, observer)
	leaver.stop()
	killed, frozen := startProcess(t, broker, observer), startProcess(t, broker, observer)
	dialSDK(t, observer.url, "").lists(killed.public, frozen.public)

	must(t, syscall.Kill(frozen.pid, syscall.SIGSTOP))
	until(t, "the frozen node is reported", func() bool { return log.has("reason=node_lost url=" + frozen.url) })
	killed.kill()
	until(t, "the killed node is reported", func() bool { return log.has("reason=node_lost url=" + killed.url) })
	must(t, syscall.Kill(frozen.pid, syscall.SIGCONT))
	until(t, "it says what happened", func() bool { return frozen.log.has("this node was frozen") })
	until(t, "its return is reported", func() bool { return log.has(`is back" url=` + frozen.url) })
	if log.count("reason=node_lost url="+killed.url) != 1 || log.has(leaver.url) {
		t.Error("a node was reported twice, or for leaving")
	}
}
