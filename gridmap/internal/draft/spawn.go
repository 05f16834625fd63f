package draft

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/gridtick/gridtick/gridmap"
)

// Role is who starts at an object or on a layer's tiles.
type Role uint8

// The roles. Games use the bare class "spawn" for players and for monsters, so
// the last two are settled when the whole map is known.
const (
	NoRole Role = iota
	Player
	Zombie
	unnamedSpawn
	namedSpawn
)

// These match a name's words run together, so "PLAYERSTART" needs no splitting.
const (
	playerWord  = `(players?|hero(es)?)`
	monsterWord = `(zombies?|monsters?|enemy|enemies|mobs?)`
	spawnWord   = `(spawn(er)?s?|start(s|ing)?)`
	fillerWords = `(points?|pos|positions?|locations?|areas?|zones?|layer|default|info)*`
)

var (
	playerName  = nameOf(playerWord)
	monsterName = nameOf(monsterWord)
	spawnName   = regexp.MustCompile(`^` + fillerWords + spawnWord + fillerWords + `$`)
)

// nameOf matches the noun alone, or beside a word for spawning and any others.
func nameOf(noun string) *regexp.Regexp {
	return regexp.MustCompile(`^` + fillerWords + noun + fillerWords + `$|` + noun + spawnWord + `|^` + spawnWord + fillerWords + noun + fillerWords + `$`)
}

// squash drops numbering, as in "spawn 2" and "spawn_b", and joins the rest.
func squash(name string) string {
	return strings.Join(slices.DeleteFunc(words(name), func(word string) bool { return len(word) == 1 }), "")
}

// RoleOf tells a spawn by its name and its class, either of which may be empty.
func RoleOf(name, class string) Role {
	name, class = squash(name), squash(class)
	switch {
	case monsterName.MatchString(name) || monsterName.MatchString(class):
		return Zombie
	case playerName.MatchString(name) || playerName.MatchString(class) || spawnName.MatchString(name):
		return Player
	case !spawnName.MatchString(class):
		return NoRole
	case strings.Contains(class, "start"):
		return Player
	case name == "":
		return unnamedSpawn
	}
	return namedSpawn
}

// LayerRole is the role of each tile of a layer, and of its anonymous objects.
func LayerRole(name string) Role { return RoleOf(name, "") }

type spawn struct {
	role Role
	name string
	at   gridmap.Point
}

// Spawn notes that the cell holding (x, y) has a role. The name is for warnings.
func (d *Draft) Spawn(role Role, name string, x, y float64) {
	if role == NoRole {
		return
	}
	if !(x >= 0 && y >= 0 && x <= float64(d.width) && y <= float64(d.height)) {
		d.Warn("spawn %q at (%.6g,%.6g) is left out: it is outside the map", name, math.Floor(x), math.Floor(y))
		return
	}
	// A compressed layer of a few kilobytes can hold millions.
	d.spawnCounts[role]++
	if d.spawnCounts[role] > maxSpawns {
		if d.spawnCounts[role] == maxSpawns+1 {
			d.Warn("spawns like %q are left out past the limit of %d", name, maxSpawns)
		}
		return
	}
	// A point snapped to the right or bottom edge belongs to the cell inside.
	at := gridmap.Point{X: min(int(x), d.width-1), Y: min(int(y), d.height-1)}
	d.spawns = append(d.spawns, spawn{role, name, at})
}

func (d *Draft) placeSpawns() {
	hasPlayers := slices.ContainsFunc(d.spawns, func(s spawn) bool { return s.role == Player })
	for _, s := range d.spawns {
		if s.role == namedSpawn && !hasPlayers {
			d.Warn("%q has the class spawn and is taken for a monster's; if players start there, give it the class player", s.name)
		}
		if s.role == Player || s.role == unnamedSpawn && !hasPlayers {
			d.grid.AddPlayerSpawn(s.at)
		} else {
			d.grid.AddZombieSpawn(s.at)
		}
	}
}
