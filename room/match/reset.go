package match

// Reset sets the stage for another round: each cell of the map is as in the level again, and all that
// [netcode.Spawn] has made is gone. Players, their states and [Match.Data] stay as they are.
func (m *Match) Reset() {
	m.stage.Clear()
	level := m.world.level
	if level == nil {
		return
	}
	for y := range level.Height() {
		for x := range level.Width() {
			m.Map().Set(x, y, level.At(x, y))
		}
	}
}
