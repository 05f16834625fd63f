// Package gridmap is the grid of a top-down game: cells, collision, sight, paths
// and who is near whom. It does no networking and reads no clock, and it builds
// for WebAssembly. Positions are in cells, with x to the right and y down.
//
// # Make or load a map
//
//   - In code: [FromRows], [MustRows], [New] and [Map.Set].
//   - The ZP2 map file: [ParseJSON] and [Map.MarshalJSON]. A folder of them: [Store].
//   - Tiled, LDtk and Moving AI files: [github.com/gridtick/gridtick/gridmap/mapfile].
//   - Glass, smoke, water and other terrain: [Map.Define] and [Flags].
//   - Where things start: [Map.Spawn], [Body.Spawn], [Map.ZombieSpawns], [Map.Markers] and [Map.CellsUnder].
//
// # Share and change it
//
//   - A copy for each room: [Map.Clone]. A door: [Map.Set].
//   - Sending it: [Map.MarshalBinary], then [Map.Changes].
//
// # Move
//
//   - Slide along walls, with the same bits as in the browser: [Body.Move].
//   - The same with corner assist and solid entities: [Mover]. One cell at a time: [Walker].
//   - Mud, roads and ledges: [Map.DefineTerrain]. Out of a wall: [Mover.NearestFree].
//   - Test a place: [Map.Blocked], [Map.BlockedAt] and [Body.Fits].
//
// # See and shoot
//
//   - [Map.Raycast] and [Map.LineOfSight]; for fog of war, [Map.NearlyInSight].
//   - Whether a shot strikes a body: [Body.Raycast].
//
// # Find the way
//
//   - From one cell to another: [Pathfinder]. To the nearest safe cell, crate or enemy: [Pathfinder.FindFunc].
//   - The keys that follow a path: [Steer].
//   - Wide bodies, blocked targets and getting as close as can be: [PathOptions].
//   - For a crowd that chases a few targets: [FlowField].
//   - Whether there is a way at all: [Regions].
//
// Where only walls matter, a pathfinder skips along open rows by jump point search.
// Terrain, Size, Avoid, FindFunc, a blocked end and a target out of reach take a
// slower search, which goes cell by cell. So does a flow field with any of these or
// with Nearest. The benchmarks that match 'Path|Field' compare them.
//
// # Find who is near
//
//   - By radius or by nine cells: [Interest].
//   - Who entered and left an observer's view: [View].
package gridmap
