package gridmap

// Solids tells a [Mover] or a [Walker] which entities are in its way. The context of a step, in package netcode, is one.
// Where there are none, pass nil.
type Solids interface {
	// Solids returns the left, top, right and bottom of each solid entity that overlaps the area and is in one of the
	// groups, which are bits. Zero means every group. The slice may be reused by the next call.
	Solids(left, top, right, bottom float64, groups uint32) [][4]float64
}

func solidsIn(solids Solids, left, top, right, bottom float64, groups uint32) [][4]float64 {
	if solids == nil {
		return nil
	}
	return solids.Solids(left, top, right, bottom, groups)
}
