package load

import (
	"context"
	"strings"
	"testing"
)

func TestASearchEndsWithinATenthBelowTheLimit(t *testing.T) {
	for _, holds := range []int{0, 1, 2, 7, 100, 333, 999, 1000, 5000} {
		tries := 0
		found, err := search(4, 1000, func(rooms int) (Report, string, error) {
			tries++
			if rooms > holds {
				return Report{}, "it overran", nil
			}
			return Report{Players: rooms}, "", nil
		})
		want := min(holds, 1000)
		if err != nil || found.Rooms > want || found.Rooms < want*9/10 || found.Players != found.Rooms || tries > 14 {
			t.Errorf("a server that holds %d: %+v and %v after %d tries", holds, found, err, tries)
		}
		if strings.Contains(found.Limit, "it overran") != (holds < 1000) {
			t.Errorf("a server that holds %d has the limit %q", holds, found.Limit)
		}
	}
}

func TestAnInterruptedSearchKeepsWhatItHasFound(t *testing.T) {
	found, err := search(1, 1000, func(rooms int) (Report, string, error) {
		if rooms > 4 {
			return Report{}, "", context.Canceled
		}
		return Report{}, "", nil
	})
	if err != nil || found.Rooms != 4 || !strings.Contains(found.Limit, "stopped") {
		t.Errorf("got %+v and %v", found, err)
	}
}

func TestAPlainRunSaysThatTheServerOverran(t *testing.T) {
	for percent, want := range map[float64]bool{0: false, 78: true, 99: false} {
		var out strings.Builder
		err := capacity{Report: Report{TickPercent: percent}}.print(&out, false, false, nil)
		if err != nil || strings.Contains(out.String(), "of its ticks") != want {
			t.Errorf("at %v%%: %q and %v", percent, out.String(), err)
		}
	}
}

func TestAnOverrunIsToldFromAFarServerAndFromSlowBots(t *testing.T) {
	calm := Report{Players: 4, AckP99: 200}
	for _, c := range []struct {
		report Report
		want   string
	}{
		{Report{TickPercent: 100, AckP99: 250}, ""},
		{Report{TickPercent: 100, AckP99: 300}, "inputs waited"},
		{Report{TickPercent: 80}, "only 80%"},
		{Report{TickPercent: 80, latePercent: 20}, "bots fell behind"},
		{Report{TickPercent: 100, Errors: 1, LastError: "timeout"}, "timeout"},
	} {
		c.report.tickMilliseconds = 33
		got := judge(c.report, calm)
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%+v: got %q, want %q", c.report, got, c.want)
		}
	}
}
