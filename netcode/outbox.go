package netcode

// An outbox holds a peer's events, replies and map changes, in order, until its next Update. It holds at most one whole
// map: a second takes the place of all the map changes before it.
type outbox struct {
	records   []byte // whole messages, each after its length
	cellBytes int    // of the records that change cells
	wholeMap  []byte // a message that peers share; an empty record marks its place
}

func (o *outbox) clear() {
	o.records = o.records[:0]
	o.cellBytes = 0
	o.wholeMap = nil
}

func (o *outbox) addCells(message []byte) {
	before := len(o.records)
	o.records = appendRecord(o.records, message)
	o.cellBytes += len(o.records) - before
}

func (o *outbox) addWholeMap(message []byte) {
	if o.wholeMap != nil {
		o.dropMapChanges()
	}
	o.records = appendRecord(o.records, nil)
	o.wholeMap = message
}

func (o *outbox) dropMapChanges() {
	rest := o.records
	o.clear()
	for len(rest) > 0 {
		var queued []byte
		queued, rest = cutRecord(rest)
		if len(queued) > 0 && messageType(queued[0]) != cellsMessage {
			o.records = appendRecord(o.records, queued)
		}
	}
}

func (o *outbox) flush(send func([]byte)) {
	sendRecords(o.records, func(message []byte) {
		if len(message) == 0 {
			message = o.wholeMap
		}
		send(message)
	})
	o.clear()
}

func (p *Peer) enqueue(message []byte) {
	if p.connected {
		p.outbox.records = appendRecord(p.outbox.records, message)
	}
}

// Queued returns the bytes of events, replies and map changes that wait for the next Update. A caller that skips
// Updates must put a limit on it, less [Peer.QueuedMap].
func (p *Peer) Queued() int { return len(p.outbox.records) + len(p.outbox.wholeMap) }

// QueuedMap is for package room/match, not for games. It returns the part of Queued that is map changes. It needs no
// limit if the server has the Map option: once more than MaxQueuedBytes of changed cells wait, one copy of the whole
// map takes their place.
func (p *Peer) QueuedMap() int { return p.outbox.cellBytes + len(p.outbox.wholeMap) }

// Flush sends the events, replies and map changes that wait, with no snapshot. Call it before Leave, so that a game's
// last events are not lost. A client that has had no welcome is sent nothing.
func (p *Peer) Flush(send func(message []byte)) {
	if p.welcomed {
		p.outbox.flush(send)
	}
}
