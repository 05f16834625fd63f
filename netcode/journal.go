package netcode

import "encoding/binary"

// A journal keeps a peer's events until its client confirms them, so that those lost with a connection, and those
// sent while there was none, can follow on the next. Events are numbered from 0.
type journal struct {
	stream     uint32 // the epoch of the peer's first connection, which names this numbering
	open       bool
	resumed    bool   // the connection is not the first
	records    []byte // whole messages, each after its length
	head       int    // where event number first starts in records
	first, end uint64
	confirmed  uint64 // below first only when the limit has cost events
}

func (j *journal) connect(epoch uint32) {
	j.resumed = j.open
	if !j.open {
		j.stream = epoch
		j.open = true
	}
}

func (j *journal) add(message []byte, limit int) {
	// Moving at most as much as was dropped keeps the cost linear.
	if 2*j.head >= len(j.records) {
		j.records = j.records[:copy(j.records, j.records[j.head:])]
		j.head = 0
	}
	j.records = appendRecord(j.records, message)
	j.end++
	for len(j.records)-j.head > limit {
		j.dropOldest()
	}
}

func (j *journal) dropOldest() {
	_, rest := cutRecord(j.records[j.head:])
	j.head = len(j.records) - len(rest)
	j.first++
}

func (p *Peer) receiveReceipt(r *bitReader) error {
	if !p.begun {
		return nil
	}
	j := &p.journal
	count := r.uvar(7)
	if j.open && count > j.end {
		r.fail("it confirms events that were not sent")
	}
	if err := r.end(); err != nil || !j.open {
		return err
	}
	j.confirmed = max(j.confirmed, count)
	for j.first < count {
		j.dropOldest()
	}
	return nil
}

// sendRecap follows the welcome of a resumed connection with every event that the client may lack.
func (p *Peer) sendRecap(send func([]byte)) {
	j := &p.journal
	w := &p.server.out
	w.start(recapMessage)
	w.bits(uint64(j.stream), 32)
	w.uvar(j.confirmed, 7)
	w.uvar(j.first-j.confirmed, 4)
	send(w.finish())
	sendRecords(j.records[j.head:], send)
}

func appendRecord(records, message []byte) []byte {
	return append(binary.AppendUvarint(records, uint64(len(message))), message...)
}

func cutRecord(records []byte) (message, rest []byte) {
	size, header := binary.Uvarint(records)
	return records[header:][:size], records[header:][size:]
}

func sendRecords(records []byte, send func([]byte)) {
	for len(records) > 0 {
		var message []byte
		message, records = cutRecord(records)
		send(message)
	}
}
