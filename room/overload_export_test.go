package room

import "testing"

// On the fake clock no tick uses a processor, so tests take them all to be busy.
var realProcessorsAreBusy = processorsAreBusy

func init() { processorsAreBusy = func() bool { return true } }

// WatchRealProcessors undoes that for one test.
func WatchRealProcessors(t *testing.T) {
	pretended := processorsAreBusy
	processorsAreBusy = realProcessorsAreBusy
	t.Cleanup(func() { processorsAreBusy = pretended })
}
