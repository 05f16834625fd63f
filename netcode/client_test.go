package netcode

import (
	"testing"
	"time"
)

func TestAnyCallbackMayEndTheGame(t *testing.T) {
	for name, hook := range map[string]func(o *ClientOptions, end func()){
		"Send":       func(o *ClientOptions, end func()) { o.Send = func([]byte) { end() } },
		"OnAck":      func(o *ClientOptions, end func()) { o.OnAck = func(time.Duration) { end() } },
		"OnSnapshot": func(o *ClientOptions, end func()) { o.OnSnapshot = func(uint64) { end() } },
		"OnEvent":    func(o *ClientOptions, end func()) { o.OnEvent = func(uint64, string, Value) { end() } },
		"OnCells":    func(o *ClientOptions, end func()) { o.OnCells = func(uint64, []CellChange) { end() } },
		"OnMap":      func(o *ClientOptions, end func()) { o.OnMap = func(uint64, []byte) error { end(); return nil } },
	} {
		s := newStage(t, nil)
		a := s.play("a", 50*time.Millisecond, 0)
		a.frame = 100 * time.Millisecond
		s.run(time.Second)
		usual := a.options
		hook(&a.options, a.Reset)
		bangs.Broadcast(s.server, bang{})
		s.server.ChangeCells(nil)
		s.server.ReplaceMap()
		s.run(time.Second)
		if a.Playing() {
			t.Errorf("%s: the game goes on", name)
		}
		a.options = usual
		a.peer.Connect()
		a.press(walkInput{DX: 1})
		s.run(time.Second)
		if !a.Playing() || a.state.X == 0 || a.Stats().Corrections != 0 {
			t.Errorf("%s: the next game has %+v", name, a.Stats())
		}
	}
}
