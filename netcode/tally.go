package netcode

// A tally says how many events of one [journal] a client has had, or will never get.
type tally struct {
	stream uint32
	count  uint64
}

// receipts is a client's end of the journal, on one connection.
type receipts struct {
	tally
	repeats   uint64 // events still to come that an earlier connection delivered
	confirmed uint64
	sentTick  uint64
}

func (c *Client) receiveRecap(r *bitReader) error {
	stream := uint32(r.bits(32))
	confirmed := r.uvar(7)
	dropped := r.uvar(4)
	if err := r.end(); err != nil {
		return err
	}
	had := confirmed
	first := confirmed + dropped
	if c.lasting.stream == stream {
		had = max(had, c.lasting.count)
	}
	count := max(had, first)
	c.stats.LostEvents += int(count - had)
	c.receipts.tally = tally{stream, count}
	c.receipts.repeats = count - first
	c.receipts.confirmed = confirmed
	c.lasting = c.receipts.tally
	return nil
}

// countEvent reports whether the event that has just come is new to the client.
func (c *Client) countEvent() bool {
	if c.receipts.repeats > 0 {
		c.receipts.repeats--
		return false
	}
	c.receipts.count++
	c.lasting = c.receipts.tally
	return true
}

// sendReceipt lets the server forget the events so far, at most twice a second. It follows a snapshot and not a frame,
// because a hidden tab has no frames.
func (c *Client) sendReceipt() {
	r := &c.receipts
	if r.count > r.confirmed && 2*(c.tick-r.sentTick) >= uint64(c.tickRate) {
		r.confirmed = r.count
		r.sentTick = c.tick
		c.out.start(receiptMessage)
		c.out.uvar(r.count, 7)
		c.send()
	}
}
