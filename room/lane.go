package room

// A budgeted connection knows how much it carries best, as one with a datagram lane does. Any goroutine may ask.
type budgeted interface {
	Budget() int
}

// LinkBudget is for package match, or a [Game] with its own protocol.
// It returns how many bytes a tick the player's connection carries best, or 0 if it has no such limit.
// Only one with a datagram lane does. More still arrives, but is more likely to be held up by a lost packet.
func (p *Player) LinkBudget() int {
	if p.client == nil || p.client.budgeted == nil {
		return 0
	}
	return p.client.budgeted.Budget()
}
