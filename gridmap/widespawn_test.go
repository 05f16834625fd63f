package gridmap

import "testing"

func TestEverySpawnFitsItsBodyIfAnyPlaceDoes(t *testing.T) {
	for seed := range 300 {
		r := seeded(seed)
		m := randomMap(r, 1+r.IntN(14), 1+r.IntN(14))
		for range r.IntN(4) {
			m.AddPlayerSpawn(randomCell(r, m))
		}
		for range 3 {
			toggleWalls(m, randomCell(r, m))
			b := Body{Size: pick(r, 0.8, 1.2, 2, 2.5, 4)}
			roomy := false
			for y := range 2 * m.height {
				for x := range 2 * m.width {
					roomy = roomy || b.Fits(m, float64(x)/2, float64(y)/2)
				}
			}
			for n := -1; n < 12; n++ {
				if x, y := b.Spawn(m, n); b.Fits(m, x, y) != roomy {
					t.Fatalf("seed %d: %+v starts as player %d at (%v, %v) in\n%v", seed, b, n, x, y, m)
				}
			}
		}
	}
}

func TestAMarkedSpawnMovesOnlyAsFarAsItsBodyNeeds(t *testing.T) {
	m := MustRows(
		"PP...#P#...",
		".....###.P.",
		".....###...",
	)
	var got []spot
	for n := range 3 {
		x, y := Body{Size: 1.2}.Spawn(m, n)
		got = append(got, spot{x, y})
	}
	equal(t, "spawns", got, []spot{{1, 1}, {3, 1}, {9.5, 1.5}})
}
