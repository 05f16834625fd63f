package draft

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// SameName compares names as people type them: in any letter case, and with
// stray space around them.
func SameName(a, b string) bool {
	return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b))
}

// IsCollision reports whether a layer's name says that it holds collision.
func IsCollision(name string) bool { return onlyNames(name, "collision", "collisions") }

// MentionsCollision reports whether a name has the word collision, as "fence-collisions"
// does, and whether it is denied, as in "no-collision decor".
func MentionsCollision(name string) (mentioned, denied bool) {
	for _, word := range words(name) {
		switch word {
		case "no", "non", "not", "without":
			denied = true
		case "collision", "collisions":
			return true, denied
		}
	}
	return false, false
}

// IsWalls reports whether a name says that it stands for walls.
func IsWalls(name string) bool { return onlyNames(name, "wall", "walls", "solid", "solids") }

// onlyNames accepts "Collision Layer 2" but not "no collision" or "wall tops".
func onlyNames(name string, nouns ...string) bool {
	rest := slices.DeleteFunc(words(name), func(word string) bool { return word == "layer" })
	return len(rest) == 1 && slices.Contains(nouns, rest[0])
}

// words splits "PlayerStart", "player-start 2" and "PLAYER_START" alike.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
		previous = r
	}
	return strings.Fields(spaced.String())
}

// List quotes names for a message.
func List(names []string) string {
	const limit = 30
	if len(names) == 0 {
		return "none"
	}
	var quoted []string
	for _, name := range names[:min(len(names), limit)] {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	if len(names) > limit {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-limit))
	}
	return strings.Join(quoted, ", ")
}

// Select returns the items that the user means by name. An item may have several
// names. An exact spelling wins over a loose one.
func Select[T any](items []T, name string, namesOf func(T) []string) []T {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, SameName} {
		var found []T
		for _, item := range items {
			if slices.ContainsFunc(namesOf(item), func(own string) bool { return same(own, name) }) {
				found = append(found, item)
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// Given drops empty names, so that an unset command-line flag can be passed on.
func Given(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
}

// Layers words a rule that takes its walls from the named layers.
func Layers(names []string) string {
	if len(names) == 1 {
		return "layer " + List(names)
	}
	return "layers " + List(names)
}

// HowToName ends an error about which layer is solid.
const HowToName = "name the solid one with -solid LAYER (Options.Solid in Go)"
