package main

import (
	"fmt"
	"log/slog"
	"os"

	"github.com/gridtick/gridtick/examples/zp2/internal/game"
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/mapfile"
)

// gameOptions opens the maps that the flags name, so that a bad one stops the
// server now and not a game later.
func gameOptions(s *settings) (game.Options, error) {
	options := game.Options{MaxPlayers: s.maxPlayers, View: s.view, SendRate: s.sendRate, Record: s.record}
	var err error
	if s.mapsDir != "" {
		options.Store, err = openStore(s.mapsDir)
		if err != nil {
			return options, err
		}
	}
	if s.mapFile != "" {
		options.Map, err = openMap(s.mapFile, &mapfile.Options{Solid: s.solid, Also: s.also, Top: s.top, Level: s.level})
	} else if options.Store != nil {
		options.Map, err = game.DefaultMap(options.Store)
	}
	return options, err
}

func openMap(path string, options *mapfile.Options) (*gridmap.Map, error) {
	file, err := mapfile.OpenPath(path, options)
	if err != nil {
		return nil, err
	}
	if err := game.CheckMap(file.Map); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	slog.Info("map opened", "file", path, "width", file.Map.Width(), "height", file.Map.Height(), "walls", file.Rule)
	for _, warning := range file.Warnings {
		slog.Warn(warning, "file", path)
	}
	return file.Map, nil
}

func openStore(dir string) (*gridmap.Store, error) {
	// To a store a missing folder is an empty one, which would hide a typing mistake.
	if _, err := os.Stat(dir); err != nil {
		slog.Warn("no maps to pick from yet", "error", err)
	}
	store := gridmap.NewStore(dir)
	ids, err := store.List()
	if err != nil {
		return nil, fmt.Errorf("-maps: %w", err)
	}
	for _, id := range ids {
		if _, err := game.LoadMap(store, id); err != nil {
			return nil, fmt.Errorf("-maps %s: %w", dir, err)
		}
	}
	return store, nil
}
