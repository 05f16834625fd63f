package replay

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/goccy/go-json"
)

const keyframeSeconds = 5

var errEnded = errors.New("replay: the recording has ended")

// A Writer makes a replay file from the messages of a netcode.Peer that sends no inputs and is updated every tick. It is
// not safe for concurrent use. Each record is one Write to its destination, which should not block if the caller is a
// game's tick. A steady tick allocates nothing.
//
// After an error it writes nothing more, and EndTick and End return that error. What it had written can be played.
type Writer struct {
	to       io.Writer
	err      error
	interval uint64 // the least ticks between keyframes

	messages []byte // of the record that is being built
	record   []byte
	add      func([]byte) // Message, bound once

	begun                  bool
	tick, keyTick          uint64
	keyBytes, bytesFromKey int
}

// NewWriter starts a file. A failure to write, or a TickRate that is out of range, is the error of the first EndTick.
func NewWriter(to io.Writer, info Info) *Writer {
	w := &Writer{to: to, interval: keyframeSeconds * uint64(info.TickRate)}
	w.add = w.Message
	if info.TickRate < 1 || info.TickRate > maxTickRate {
		w.err = fmt.Errorf("replay: the tick rate is %d, and must be from 1 to %d", info.TickRate, maxTickRate)
	}
	w.write(binary.LittleEndian.AppendUint32([]byte(magic), version))
	w.writeJSON(infoRecord, infoJSON{info.Room, info.Kind, info.Start.UTC(), info.TickRate, info.Properties})
	return w
}

// Message adds a copy of one message to the current tick. Pass it to netcode.Peer.Update.
func (w *Writer) Message(message []byte) {
	if w.err == nil && len(message) == 0 {
		w.err = errors.New("replay: a message is empty")
	}
	if w.err == nil {
		w.messages = appendMessage(w.messages, message)
	}
}

// Join notes that a player takes part from the current tick on.
func (w *Writer) Join(id, name string) { w.writeJSON(joinRecord, playerJSON{ID: id, Name: name}) }

// JoinBot is Join for a player that the server plays.
func (w *Writer) JoinBot(id, name string) {
	w.writeJSON(joinRecord, playerJSON{ID: id, Name: name, Bot: true})
}

// Leave notes that a player is gone from the current tick on.
func (w *Writer) Leave(id string) { w.writeJSON(leaveRecord, playerJSON{ID: id}) }

// EndTick writes the current tick, whose number must be one more than the last. Keyframe is netcode.Peer.Keyframe. It is
// called every 5 s of ticks, or less often where keyframes would be most of the file, as with a huge map.
func (w *Writer) EndTick(tick uint64, keyframe func(send func(message []byte))) error {
	if w.err == nil && (tick == 0 || tick > maxTick || w.begun && tick != w.tick+1) {
		w.err = fmt.Errorf("replay: tick %d cannot follow tick %d", tick, w.tick)
	}
	w.tick = tick
	size := w.writeMessages(tickRecord)
	w.bytesFromKey += size
	switch {
	case !w.begun: // the first tick has the welcome, so it serves as a keyframe
		w.begun = true
	case w.err == nil && tick-w.keyTick >= w.interval && w.bytesFromKey >= w.keyBytes:
		keyframe(w.add)
		size = w.writeMessages(keyframeRecord)
	default:
		return w.err
	}
	w.keyTick = tick
	w.keyBytes = size
	w.bytesFromKey = 0
	return w.err
}

// End writes why the recording ended, which marks the file as whole. It does not close the destination.
func (w *Writer) End(reason string) error {
	w.writeJSON(endRecord, endJSON{reason})
	err := w.err
	if err == nil {
		w.err = errEnded
	}
	return err
}

func (w *Writer) writeMessages(t recordType) (size int) {
	var number [binary.MaxVarintLen64]byte
	w.writeRecord(t, binary.AppendUvarint(number[:0], w.tick), w.messages, maxPayload)
	w.messages = w.messages[:0]
	return len(w.record)
}

func (w *Writer) writeJSON(t recordType, v any) {
	payload, err := json.Marshal(v)
	if w.err == nil {
		w.err = err
	}
	w.writeRecord(t, nil, payload, maxJSON)
}

func (w *Writer) writeRecord(t recordType, head, body []byte, limit int) {
	if size := len(head) + len(body); size > limit && w.err == nil {
		w.err = fmt.Errorf("replay: a record of %d bytes is over the limit of %d", size, limit)
	}
	if w.err == nil {
		w.record = appendRecord(w.record[:0], t, head, body)
		w.write(w.record)
	}
}

func (w *Writer) write(data []byte) {
	if w.err == nil {
		_, w.err = w.to.Write(data)
	}
}
