//go:build !js

package ws

import (
	"encoding/binary"
	"math/rand/v2"
)

// generator makes a peer's frames. Most are valid, so that faults are met in every state.
type generator struct {
	*rand.Rand
	masked    bool
	inMessage bool
	frames    []byte
}

func generate(seed uint64, masked bool) []byte {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), masked: masked}
	for range 1 + g.IntN(12) {
		if g.IntN(12) == 0 {
			g.addEnd()
		} else {
			g.addValid()
		}
	}
	if g.IntN(4) == 0 {
		g.add(finalBit|opPing, g.payload(50))
		return g.frames[:len(g.frames)-1-g.IntN(50)]
	}
	return g.frames
}

func (g *generator) addValid() {
	if g.IntN(4) == 0 {
		g.add(finalBit|g.oneOf(opPing, opPong), g.payload(g.IntN(maxControlPayload+1)))
		return
	}
	first := g.oneOf(opText, opBinary)
	if g.inMessage {
		first = opContinuation
	}
	first |= g.oneOf(0, finalBit)
	g.inMessage = first&finalBit == 0
	sizes := []int{0, 0, 1, 7, 20, 58, 64, 65, 125, 126, 300, g.IntN(200), maxMessage - 1 + g.IntN(3)}
	g.add(first, g.payload(sizes[g.IntN(len(sizes))]))
}

// addEnd adds a close frame, or one that is likely to break a rule.
func (g *generator) addEnd() {
	switch g.IntN(6) {
	case 0:
		g.add(byte(g.Uint32()), g.payload(g.IntN(10)))
	case 1:
		g.add(g.oneOf(0, finalBit)|g.oneOf(opContinuation, opText, opPing, opPong, 3, 11), g.payload(g.IntN(10)))
	case 2:
		g.add(finalBit|g.oneOf(opPing, opPong, opClose), g.payload(maxControlPayload+1))
	case 3:
		// Only a client's fault: the library lets a server mask its frames, though the RFC and we do not.
		g.frames = append(g.frames, finalBit|opPing, 0)
	case 4:
		g.add(finalBit|opClose, g.payload(g.IntN(4)))
	default:
		status := binary.BigEndian.AppendUint16(nil, uint16(998+g.IntN(20)))
		g.add(finalBit|opClose, append(status, "some_reason"[:g.IntN(12)]...))
	}
}

func (g *generator) oneOf(choices ...byte) byte { return choices[g.IntN(len(choices))] }

func (g *generator) payload(size int) []byte {
	payload := make([]byte, size)
	for i := range payload {
		payload[i] = byte(g.Uint32())
	}
	return payload
}

// add sometimes spends more bytes on the length than it needs.
func (g *generator) add(first byte, payload []byte) {
	var frame []byte
	switch {
	case g.IntN(20) == 0:
		frame = binary.BigEndian.AppendUint64([]byte{first, 127}, uint64(len(payload)))
	case len(payload) > 125 || g.IntN(20) == 0:
		frame = binary.BigEndian.AppendUint16([]byte{first, 126}, uint16(len(payload)))
	default:
		frame = []byte{first, byte(len(payload))}
	}
	if g.masked {
		key := g.payload(4)
		frame[1] |= maskBit
		frame = append(frame, key...)
		mask(payload, key)
	}
	g.frames = append(append(g.frames, frame...), payload...)
}

func mask(payload, key []byte) {
	for i := range payload {
		payload[i] ^= key[i%4]
	}
}
