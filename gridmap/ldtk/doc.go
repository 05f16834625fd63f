// Package ldtk imports levels made in the LDtk editor.
//
//   - Read a level: [Open].
//   - Choose the level, the solid layers or the solid values: [Options].
//   - List the levels, and learn how the walls were found: [File].
//   - Find doors, items and triggers: [gridmap.Map.Markers].
//   - Draw the level in a browser: [Options.Art].
//
// It reads projects with several levels and worlds, levels saved in separate
// files, and the sparse IntGrid of old versions. Tilesets are read only for the art.
//
// # Walls
//
// The first rule that fits chooses the layers:
//
//  1. the layers named in [Options], or those that have a value named there;
//  2. IntGrid layers called collision or collisions;
//  3. IntGrid layers with a value or a group of values called walls, solid or collision;
//  4. IntGrid layers called walls or solid;
//  5. the only IntGrid layer;
//  6. IntGrid layers with the word collision in their name, unless "no" comes before it.
//
// In them, the values with such a name or in such a group are walls, or else the value 1.
//
// # Spawns and markers
//
// An entity called Player, PlayerStart, Spawn or the like is a player spawn; one
// called Zombie, Monster, Enemy or Mob is a zombie spawn. Every entity is a
// marker, with its fields as properties.
//
// [Open] may be called from any goroutine.
package ldtk
