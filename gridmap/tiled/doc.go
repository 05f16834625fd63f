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
//  2. tile or object layers called collision or collisions, hidden or not, or in
//     a group so called;
//  3. tiles, layers and groups with a true property collides, collide, ge_collide,
//     solid, collision, collidable or blocked. Objects with one are added, but do
//     not select this rule on their own;
//  4. tiles with collision shapes, unless one of those properties is false. The
//     whole cell, or the whole tile object, is a wall;
//  5. layers called wall, walls, solid or solids, which in many games are only art;
//  6. layers with the word collision in their name, unless "no" comes before it.
//
// A layer's class counts as its name does. A name may also hold a number and the
// word layer, as in "Collision Layer 2". True is true, yes or 1. A tile whose solid
// property is false, over one that is solid, makes a wall and a warning; see
// [Options.Top].
//
// In a solid object layer, a shape or tile object takes the cells whose centres it
// covers, at any rotation. A part thinner than a cell takes the nearest cell, so it
// leaves no gap. A polyline takes the cells that it passes through. Points, text,
// spawns and objects with no size take none.
//
//   - An infinite map is the rectangle around all its chunks and solid objects.
//     Cell (0,0) is its top left corner.
//   - Offsets of layers and groups move objects exactly, and tiles by the nearest
//     whole number of cells. A tileset's drawing offset and object alignment move
//     its tile objects.
//   - On an isometric map objects turn as they do on the screen. A tile object
//     covers the largest diamond that fits in the foot of its picture, and at least
//     one cell.
//   - A tile larger than the grid blocks only the cell that it is placed in.
//   - A missing tileset is a warning, unless its tiles are placed and the rules get
//     as far as 3. Naming the layer avoids that.
//   - A missing template is a warning, unless one of its objects is in a solid layer.
//
// # Spawns
//
// An object or layer called player, hero, start, spawn or spawner is a player spawn,
// as in "Player 2" or "PlayerStart". One called zombie, monster, enemy or mob, alone
// or beside a word for spawning, is a zombie spawn. A class counts as a name does.
//
// An object of the class spawn with no name is a player spawn, unless the map marks
// those in another way. With another name, such as "Rats", it is a zombie spawn.
//
// An object spawns in the cell of its centre. In a layer so called, every tile is a
// spawn, and so is every object with no name or class.
//
// # Markers
//
// Every object with a name or a class is a marker: the upright box around its shape.
// Its properties are its own, over its template's, over its tile's. A member of a
// class is name.member, and the items of a list are name.0, name.1 and so on.
//
// # Limits
//
//   - All tile layers together have 268,435,456 cells, which is 16 of the largest.
//   - A compressed layer is unpacked no further than its declared size.
//   - All solid shapes together fill about 134 million cells.
//   - Groups, classes and lists nest 32 deep.
//   - A property's name has 256 bytes, with those of its classes.
//   - Objects and layers inherit 4,194,304 properties and points in all, where 32
//     bytes of text count as one.
//
// [Open] may be called from any goroutine.
package tiled
