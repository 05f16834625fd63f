package ws

import (
	"context"
	"errors"
	"slices"

	"github.com/coder/websocket"

	"github.com/gridtick/gridtick/transport/internal/queue"
)

// Codec turns one connection's bytes into messages and back. Set its fields, and
// then call Accept or Dial. It has one owner at a time. After an error, call only Close.
type Codec struct {
	// In is what has come from the socket, and Out what is to go there.
	In, Out *queue.Bytes
	// MaxMessage is the largest message received, in bytes.
	MaxMessage int

	own             *libraryConn // nil while it uses the pool
	server          bool
	fragments       queue.Bytes // the frames of an unfinished message
	fragmentPayload int
}

// Kind is what Decode found.
type Kind uint8

// The kinds of Decode's result.
const (
	Nothing Kind = iota // more bytes must arrive first
	Text
	Binary
	Control // a ping, whose answer is in Out, or a pong
)

// Errors for a frame that its header rules out.
var (
	ErrBadFrame = errors.New("frame breaks the WebSocket rules")
	ErrTooLarge = errors.New("message is too large")
)

// CloseError is the peer's close frame.
type CloseError struct {
	Status int
	Text   string
}

func (CloseError) Error() string { return "the peer closed the connection" }

// Decode takes the next message or control frame from In. The data is valid until
// the next Decode or write to In. It does not check that text is UTF-8.
func (c *Codec) Decode() (Kind, []byte, error) {
	for {
		data := c.In.Peek()
		h, ok := parseHeader(data)
		if !ok {
			return Nothing, nil, nil
		}
		if err := c.check(h); err != nil {
			return Nothing, nil, err
		}
		payload := int(h.payload)
		if len(data) < h.size+payload {
			return Nothing, nil, nil
		}
		frame := data[:h.size+payload]
		c.In.Discard(len(frame))
		if h.isControl() {
			return Control, nil, c.answer(h, frame)
		}
		if h.isShort() {
			kind, message := readShort(h, frame)
			return kind, message, nil
		}
		if h.final() && c.fragments.Len() == 0 {
			return c.read(frame, payload)
		}
		c.fragments.Write(frame)
		c.fragmentPayload += payload
		if h.final() {
			return c.readFragments()
		}
	}
}

// minFragmentHeaders is how many bytes of frame headers even a small message may
// have. With no bound, empty fragments could go on for ever.
const minFragmentHeaders = 64 << 10

// check refuses by its header a frame that is not worth waiting for.
func (c *Codec) check(h header) error {
	switch {
	case h.first&reservedBits != 0, h.masked != c.server, !c.mayComeNext(h):
		return ErrBadFrame
	case h.isControl():
		return nil
	case h.payload > uint64(c.MaxMessage-c.fragmentPayload):
		return ErrTooLarge
	case c.fragments.Len()-c.fragmentPayload > max(c.MaxMessage, minFragmentHeaders):
		return ErrTooLarge
	}
	return nil
}

func (c *Codec) mayComeNext(h header) bool {
	switch h.opcode() {
	case opText, opBinary:
		return c.fragments.Len() == 0
	case opContinuation:
		return c.fragments.Len() > 0
	case opClose, opPing, opPong:
		return h.final() && h.payload <= maxControlPayload
	}
	return false
}

// answer has the library reply to a control frame.
func (c *Codec) answer(h header, frame []byte) error {
	if h.opcode() == opPong {
		return nil // arriving is all that it had to do
	}
	// The library returns only with a message, so an empty one follows the frame.
	_, _, err := c.read(appendEmptyFrame(slices.Clip(frame), opBinary, c.server), 0)
	return err
}

func (c *Codec) readFragments() (Kind, []byte, error) {
	frames := c.fragments.Peek()
	size := c.fragmentPayload
	c.fragments.Discard(len(frames))
	c.fragmentPayload = 0
	return c.read(frames, size)
}

// read has the library decode the frames of one message of the given size.
func (c *Codec) read(frames []byte, size int) (Kind, []byte, error) {
	library := c.acquire()
	kind, err := library.readInPlace(frames, size)
	c.release(library, err)
	if err == nil {
		return kind, frames[:size:size], nil
	}
	if closed, ok := errors.AsType[websocket.CloseError](err); ok {
		err = CloseError{Status: int(closed.Code), Text: closed.Reason}
	}
	return Nothing, nil, err
}

// Encode puts a message in Out.
func (c *Codec) Encode(text bool, data []byte) error {
	if c.server && len(data) <= maxShortPayload {
		c.writeShort(text, data)
		return nil
	}
	kind := websocket.MessageBinary
	if text {
		kind = websocket.MessageText
	}
	library := c.acquire()
	// Any other context allocates, and a queue never blocks.
	err := library.ws.Write(context.Background(), kind, data)
	c.release(library, err)
	return err
}

// Ping puts a ping in Out. The library's own would wait for the answer.
func (c *Codec) Ping() {
	c.fragments.Trim() // only an idle connection is pinged
	c.Out.Write(appendEmptyFrame(nil, opPing, !c.server))
}

// Close puts a close frame in Out, unless one has gone already.
func (c *Codec) Close(status int, text string) {
	c.own = c.acquire()
	// It always fails, since the peer's reply cannot be there yet.
	_ = c.own.ws.Close(websocket.StatusCode(status), text)
	c.fragments = queue.Bytes{}
}

// UsePool makes an accepted connection give up its own library Conn. Do not call
// it in a synctest bubble: the Conns hold channels, which must not cross its edge.
func (c *Codec) UsePool() {
	_ = c.own.ws.CloseNow()
	c.own = nil
}

func (c *Codec) acquire() *libraryConn {
	library := c.own
	if library == nil {
		library = pool.Get().(*libraryConn)
	}
	library.socket.out = c.Out
	return library
}

// release shares library again, unless a failure may have left something of this
// connection in it. Then it stays, and remembers whether a close was sent.
func (c *Codec) release(library *libraryConn, failure error) {
	if failure != nil {
		c.own = library
	} else if c.own == nil {
		library.socket.out = nil
		pool.Put(library)
	}
}
