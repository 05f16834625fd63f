// Package tiled imports maps made in the Tiled editor, as TMX or JSON.
//
//   - Read a map: [Open].
//   - Name the solid layers or a property, or read costs and one-way edges: [Options].
//   - Learn how the walls were found: [File].
//   - Find doors, items and triggers: [gridmap.Map.Markers].
//   - Draw the map in a browser: [Options.Art].
//
// It reads every tile layer format (CSV, XML, and base64 plain or with zlib, gzip
// or Zstandard), flipped tiles, groups, infinite maps, external tilesets, templates
// and custom properties. Hexagonal and staggered maps are refused. Images are
// read only for the art, and a tileset or template only if the walls depend on it.
//
// # Walls
//
// The first rule that fits is used:
//
//  1. the layers or the property named in [Options];
//  2. layers called collision or collisions, hidden or not;
//  3. tiles and layers with a true property such as collides, ge_collide or solid;
//  4. tiles with collision shapes;
//  5. layers called walls, which in many games are only art;
//  6. layers with the word collision in their name, unless "no" comes before it.
//
// A layer's class counts as its name does.
//
// # Spawns and markers
//
// An object or tile layer called player, start, spawn or the like is a player
// spawn; one called zombie, monster or enemy is a zombie spawn. An object's class
// counts as its name does. Every object with a name or a class is a marker.
//
// [Open] may be called from any goroutine.
package tiled
