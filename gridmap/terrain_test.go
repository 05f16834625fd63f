package gridmap

import "testing"

var ledge = Terrain{NoEntry: AllSides &^ SideTop, NoExit: AllSides &^ SideBottom}

// hillside has a ledge in its middle, and mud to the right of it.
func hillside() *Map {
	m := MustRows("...", ".45", "..#")
	_ = m.DefineTerrain(4, ledge)
	_ = m.DefineTerrain(5, Terrain{Cost: 2.1})
	return m
}

func TestALedgeIsOnlyCrossedDownwards(t *testing.T) {
	m, middle := hillside(), Point{1, 1}
	for _, step := range steps {
		equal(t, "leaves", m.CanStep(middle, middle.plus(step)), step == Point{0, 1})
		equal(t, "enters", m.CanStep(middle.plus(step), middle), step == Point{0, -1})
	}
	equal(t, "cuts its corner", m.CanStep(Point{0, 1}, Point{1, 0}), false)
	equal(t, "out of a wall", m.CanStep(Point{2, 2}, Point{1, 2}), true)
	equal(t, "two cells", m.CanStep(Point{0, 0}, Point{2, 0}), false)
}

func TestTerrainSurvivesBothFormats(t *testing.T) {
	m := hillside()
	data := must(m.MarshalBinary())
	var decoded Map
	equal(t, "error", decoded.UnmarshalBinary(data), nil)
	equal(t, "binary", decoded.terrain, m.terrain)
	equal(t, "file", must(ParseJSON("", must(m.MarshalJSON()))).terrain, m.terrain)
	for n := range data {
		errorSays(t, decoded.UnmarshalBinary(data[:n]), "damaged")
	}
}

func TestAMapWithoutTerrainKeepsItsBytes(t *testing.T) {
	original := hillside()
	m := original.Clone()
	equal(t, "error", m.DefineTerrain(4, Terrain{}), nil)
	equal(t, "error", m.DefineTerrain(5, Terrain{Cost: 1}), nil)
	equal(t, "bytes", must(m.MarshalBinary()), must(MustRows("...", ".45", "..#").MarshalBinary()))
	equal(t, "the original's cost", original.Terrain(2, 1).Cost, 2.1)
}

func TestBadTerrainIsRefusedByName(t *testing.T) {
	m := hillside()
	for _, cost := range []float64{-1, nan, inf} {
		errorSays(t, m.DefineTerrain(5, Terrain{Cost: cost}), "Terrain.Cost of cell 5")
	}
	errorSays(t, m.DefineTerrain(5, Terrain{NoExit: 16}), "NoExit of cell 5")
	equal(t, "cost", m.Terrain(2, 1).Cost, 2.1)
	_, err := ParseJSON("a.json", []byte(`{"width": 1, "height": 1, "gridtick": {"terrain": [{"cell": 4, "cost": -2}]}}`))
	errorSays(t, err, "a.json: gridtick.terrain[0]: Terrain.Cost")
}
