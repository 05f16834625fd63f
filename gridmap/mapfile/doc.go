// Package mapfile opens a map in any supported format: Tiled (TMX and JSON),
// LDtk, Moving AI, ZP2 JSON or ASCII rows. The content decides, not the extension.
//
//   - Open an embedded map: [Open].
//   - Open a path that a user typed: [OpenPath].
//   - Open every zone of a world: [OpenFolder], [OpenFolderPath].
//   - Name the solid layers, a property or a level: [Options].
//   - Read mud, roads and ledges: [Options.Cost], [Options.Speed], [Options.Edges].
//   - Learn how the walls were found, and what is wrong with the spawns: [File].
//   - Find doors, items and triggers: [gridmap.Map.Markers].
//   - Draw the map in a browser: [Options.Art].
//
// Walls and spawns are found by the conventions of packages [tiled] and [ldtk].
// Import one of those instead to compile a single format.
//
// Those do not choose spawns for a map that has none, or check that spawns are
// connected. The choice passes over cells with no tile or IntGrid value in any layer.
// In a Moving AI map, @ O T W are walls and . G S floor. In ASCII rows, blank lines
// and columns around the whole map are dropped.
//
// None of these changes the grid: a byte order mark, UTF-16, UTF-32 or Windows-1252,
// any line ends, the letter case of names and of referenced files, backslashes in
// paths, and whole numbers written as 5.0. Tiled and LDtk files may also put a number
// in quotes, as some exporters do.
//
// If a needed file is missing, the error matches fs.ErrNotExist. The functions may be
// called from any goroutine.
//
// # Terrain
//
// Where layers overlap, the topmost cost counts, and the edges of all add up. A
// cell with oneway is entered and left only in that direction. One with
// ge_collide_up cannot be entered through its top, and so on. Flipping a tile does
// not flip its edges. Each kind of terrain takes a cell value, from 255 down.
//
// # Art
//
// Images may be PNG, JPEG, GIF, SVG, WebP, BMP or AVIF. The first three may have
// 16,384 pixels on a side, and Tiled's transparent colour is taken out of them. All
// tile layers together may have gridmap.MaxCells cells.
//
// In layers, tiles and objects, a property whose text is a number, true or false is
// sent as one. In markers it stays text.
//
// LDtk can stack, fade and nudge single tiles, so one of its layers may become a
// group of up to 32. A tile that fits in none of them, or has another size than a
// cell, becomes a tile object on top. The level's background image is one too.
//
// # Limits
//
// Sizes are checked before memory is taken for cells.
//
//   - A file has 256 MiB, and a map, layer or chunk [gridmap.MaxCells] cells.
//   - A map has 65,536 spawns of each kind. Further ones are left out, with a warning.
//   - A map has 240 kinds of terrain.
//   - The path of a tileset, template or level file has 1,024 bytes.
//   - Objects have no limit but the file's size, and take several hundred bytes each.
package mapfile
