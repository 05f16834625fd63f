// Package mapfile opens a map in any supported format: Tiled (TMX and JSON),
// LDtk, Moving AI, ZP2 JSON or ASCII rows. The content decides, not the extension.
//
//   - Open an embedded map: [Open].
//   - Open a path that a user typed: [OpenPath].
//   - Open every zone of a world: [OpenFolder], [OpenFolderPath].
//   - Name the solid layers, a property or a level: [Options].
//   - Learn how the walls were found, and what is wrong with the spawns: [File].
//   - Find doors, items and triggers: [gridmap.Map.Markers].
//   - Draw the map in a browser: [Options.Art].
//
// Walls and spawns are found by the conventions of packages [tiled] and [ldtk].
// Import one of those instead to compile a single format.
//
// Text may be UTF-8, UTF-16 or Windows-1252, with any line ends. A file may have
// 256 MiB, and a map [gridmap.MaxCells] cells; more is refused before memory is
// taken for it. The functions may be called from any goroutine.
package mapfile
