// Package ldtk imports levels made in the LDtk editor.
//
//   - Read a level: [Open].
//   - Choose the level, the solid layers or the solid values: [Options].
//   - Read mud, roads and ledges: [Options.Cost], [Options.Speed], [Options.Edges].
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
// Other values are floor, with a warning. If solid layers differ in grid size, the finest
// gives the map's cells. A .ldtkl file that is opened without its project has no value
// names, so it warns that it took the value 1.
//
// # Spawns and markers
//
// An entity called Player, PlayerStart, Spawn or the like is a player spawn, in its
// __grid cell; one called Zombie, Monster, Enemy or Mob is a zombie spawn.
//
// Every entity is a marker. Its name is its field name or Name, or else its identifier.
// Its properties are iid and the fields that are not null. Lists, points and references
// are compact JSON.
//
// # Limits
//
// A level has at most 256 layers, each with 4,096 IntGrid values.
//
// [Open] may be called from any goroutine.
package ldtk
