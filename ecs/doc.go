// Package ecs stores a game's state as entities with typed components.
//
// It is optional. No other gridtick package imports it, so game state can live in any store.
//
// # Entities
//
//   - Make a world: [NewWorld].
//   - Add and remove things: [World.Create], [World.Destroy].
//   - Keep a reference to one: [Entity]. [World.Alive] tells whether it has gone stale.
//
// # Components
//
//   - Attach a value of any Go type: [Set].
//   - Read, change or drop it: [Get], [Has], [Remove].
//   - Treat several as one struct, as for sending to clients: [Bundle].
//
// # Queries
//
//   - Loop over the entities with one to four components: [Query], [Query2], [Query3], [Query4].
//   - Loop over all of them: [World.Entities].
//   - Narrow a loop: [With], [Without].
//   - Create and destroy inside a loop: see [Query] for what it then visits.
//
// # Systems
//
//   - Run functions in a fixed order each tick: [Schedule].
//
// # Determinism and cost
//
// The same calls give the same handles and the same query order on every machine and in every run.
// A query costs a step for each match, and one for every 64 indexes that it passes over. Components are
// allocated eight at a time, and a world of four players with five small components takes under 4 KiB.
package ecs
