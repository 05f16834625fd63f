package room

import (
	"strconv"
	"testing"
)

func TestOnlyTheLatestLossesAreRemembered(t *testing.T) {
	var l losses
	for i := range lossesKept + 1 {
		l.add(strconv.Itoa(i), Replaced)
		l.add(strconv.Itoa(i), Kicked)
	}
	if l.of("0") != "" || l.of("1") != Kicked || len(l.reasons) != lossesKept {
		t.Errorf("it has %d, the oldest as %q and the next as %q", len(l.reasons), l.of("0"), l.of("1"))
	}
}
