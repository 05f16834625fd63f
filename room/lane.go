package room

// A laneConn is a connection that can have a datagram lane. Any goroutine may call these.
type laneConn interface {
	Allow()
	Budget() int
}

// AllowLane is for package match, or a [Game] with its own protocol.
// It lets the player's present connection have a datagram lane, if the server has any. For the rest of that connection,
// binary messages whose first byte is from 32 to 47 are the lane's own, and neither end may send one.
func (p *Player) AllowLane() {
	if p.client != nil && p.client.lane != nil {
		p.client.lane.Allow()
	}
}

// LinkBudget is for package match, or a [Game] with its own protocol.
// It returns how many bytes a tick the player's connection carries best, or 0 if it has no such limit.
// Only one with a datagram lane does. More still arrives, but is more likely to be held up by a lost packet.
func (p *Player) LinkBudget() int {
	if p.client == nil || p.client.lane == nil {
		return 0
	}
	return p.client.lane.Budget()
}

func (c *Client) usesLane() bool { return c.lane != nil && c.lane.Budget() > 0 }
