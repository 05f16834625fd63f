package store_test

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/room/store/storetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestMemoryKeepsTheContract(t *testing.T) {
	storetest.Run(t, func(*testing.T) store.Store { return new(store.Memory) })
}
