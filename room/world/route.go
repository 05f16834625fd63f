package world

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
)

// saves implements room.Saves for one of a world's kinds.
type saves[S any] struct {
	world  *World[S]
	zoned  bool
	mayEnd bool
}

// A leaver is an identity whose save a room of that manager is giving up.
type leaver struct {
	manager *room.Manager
	name    string
}

// Route reads the save even for a transfer that names its zone, so that nobody leaves a room while the store is down.
func (s saves[S]) Route(ctx context.Context, m *room.Manager, req room.Request) (room.Request, error) {
	w := s.world
	ctx, cancel := context.WithTimeout(ctx, loadPatience)
	defer cancel()
	stored, _, err := w.read(ctx, m, req.Identity)
	if err != nil {
		return req, refusal(m, req.Identity, err)
	}
	if req.Transfer == nil {
		held, err := isHeld(ctx, m, stored)
		if err != nil {
			return req, refusal(m, req.Identity, err)
		}
		if held { // its seat is there, and this login takes it over
			req.Room = stored.Holder.Room
			return req, nil
		}
		stored, err = w.ledger(m).settle(ctx, stored) // a trade names a zone too
		if err != nil {
			return req, refusal(m, req.Identity, err)
		}
	}
	mayChoose := w.options.AnyZone || req.Transfer != nil
	chose := mayChoose && req.Properties[zoneProperty] != ""
	if s.zoned && req.Room == "" && !chose {
		properties := map[string]string{}
		maps.Copy(properties, req.Properties)
		properties[zoneProperty] = w.homeOf(stored.content)
		req.Properties = properties
	}
	return req, nil
}

func (w *World[S]) ledger(m *room.Manager) ledger {
	return ledger{store: m.Store(), collection: w.options.Collection}
}

// read first waits for a room of this node that is giving the save up.
func (w *World[S]) read(ctx context.Context, m *room.Manager, who room.Identity) (record, uint64, error) {
	if who.ID == "" {
		return record{}, 0, NoIdentity
	}
	if m.Store() == nil {
		return record{}, 0, errors.New("saves need room.Options.Store")
	}
	name := nameOf(who.ID)
	if released, found := w.leaving.Load(leaver{m, name}); found {
		select {
		case <-released.(chan struct{}):
		case <-ctx.Done():
			return record{}, 0, fmt.Errorf("its last room has not written it yet: %w", ctx.Err())
		}
	}
	return w.ledger(m).read(ctx, name)
}

// isHeld reports whether a record's holder may yet write it. A room that has died still may, if its checkpoint has the
// save: that copy can be the newer one, and it alone agrees with the room.
func isHeld(ctx context.Context, m *room.Manager, stored record) (bool, error) {
	h := stored.Holder
	if h == nil {
		return false, nil
	}
	alive, saved, err := m.SavesOf(ctx, h.Room, h.Life)
	if alive || saved == nil {
		return alive, err
	}
	var entries []savedEntry
	err = json.Unmarshal(saved, &entries)
	return slices.ContainsFunc(entries, func(e savedEntry) bool { return e.Lease == h.Lease }), err
}

// refusal logs the cause of an error, and returns only what a player may be told.
func refusal(m *room.Manager, who room.Identity, err error) room.Reason {
	for _, why := range []room.Reason{BadSave, NewerSave} {
		if errors.Is(err, why) {
			m.Logger().Error("a save cannot be loaded", "identity", who.ID, "name", nameOf(who.ID), "error", err)
			return why
		}
	}
	if errors.Is(err, NoIdentity) {
		return NoIdentity
	}
	if !errors.Is(err, context.Canceled) { // as when the room or the server stops
		warnings.Do(func() { m.Logger().Warn("a save cannot be loaded just now", "identity", who.ID, "error", err) })
	}
	return SaveUnavailable
}
