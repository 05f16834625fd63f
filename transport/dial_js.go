package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall/js"
	"time"
)

// browserConn is a Conn on the browser's WebSocket. It does not use
// coder/websocket, whose wasm build hides the reason for a close. WebAssembly has
// one thread and nothing here yields, so it needs no lock.
type browserConn struct {
	socket       js.Value
	handlers     map[string]js.Func
	limits       Limits
	inputLimiter inputLimiter
	protocol     string

	open       bool
	inbox, out messageQueue
	held       messageQueue // has left the inbox and awaits delivery
	peerGone   error
	err        error
	alarm      alarm
	timer      *time.Timer
}

// maxInbox bounds what waits for Poll, beyond one largest message. A browser
// cannot be asked to stop reading.
const maxInbox = 8 << 20

func dialWebSocket(ctx context.Context, url string, opts *DialOptions) (Conn, error) {
	socket, err := newBrowserSocket(url, opts.Protocols)
	if err != nil {
		return nil, err
	}
	c := &browserConn{socket: socket, handlers: map[string]js.Func{}, limits: opts.Limits, inputLimiter: newInputLimiter(opts.Limits)}
	c.on("open", func(js.Value) {
		c.open = true
		c.protocol = socket.Get("protocol").String()
	})
	c.on("message", c.arrive)
	c.on("close", c.closed)
	c.on("error", func(js.Value) { c.peerGone = cmp.Or[error](c.peerGone, Lost) })
	for !c.open {
		if c.peerGone != nil {
			err = fmt.Errorf("%w: the browser could not connect", Lost)
		} else {
			err = Wait(ctx, c)
		}
		if err != nil {
			c.Close(Closed)
			return nil, err
		}
	}
	return c, nil
}

func newBrowserSocket(url string, protocols []string) (socket js.Value, err error) {
	// A bad URL or protocol name throws.
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("new WebSocket: %v", thrown)
		}
	}()
	if rest, ok := strings.CutPrefix(url, "http"); ok {
		url = "ws" + rest
	}
	offered := make([]any, len(protocols))
	for i, name := range protocols {
		offered[i] = name
	}
	socket = js.Global().Get("WebSocket").New(url, offered)
	socket.Set("binaryType", "arraybuffer")
	return socket, nil
}

func (c *browserConn) on(event string, handle func(js.Value)) {
	handler := js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		c.alarm.ring()
		return nil
	})
	c.handlers["on"+event] = handler
	c.socket.Set("on"+event, handler)
}

func (c *browserConn) arrive(event js.Value) {
	var m Message
	if data := event.Get("data"); data.Type() == js.TypeString {
		m = Message{Text: true, Data: []byte(data.String())}
	} else {
		m.Data = make([]byte, data.Get("byteLength").Int())
		js.CopyBytesToGo(m.Data, js.Global().Get("Uint8Array").New(data))
	}
	if c.inbox.Len() > c.limits.MaxMessage+maxInbox {
		c.peerGone = cmp.Or[error](c.peerGone, SlowConsumer)
	}
	if c.peerGone == nil {
		c.inbox.push(m)
	}
}

// statusNoCloseFrame is what a browser reports for a link that broke.
const statusNoCloseFrame = 1006

func (c *browserConn) closed(event js.Value) {
	status := event.Get("code").Int()
	if status == statusNoCloseFrame {
		c.peerGone = cmp.Or[error](c.peerGone, Lost)
	} else if !errors.Is(c.peerGone, SlowConsumer) {
		c.peerGone = serverClosed(status, event.Get("reason").String())
	}
}

func (c *browserConn) Protocol() string { return c.protocol }

func (c *browserConn) Poll(receive func(Message) bool) error {
	now := time.Now()
	for c.err == nil && c.held.Len()+c.inbox.Len() > 0 {
		if c.held.Len() == 0 {
			c.held.takeAll(&c.inbox)
		}
		m := c.held.pop()
		why := c.inputLimiter.checkWhole(now, m)
		if why != "" {
			c.Close(why)
			break
		}
		wantsMore := receive(m)
		if !wantsMore {
			return c.err
		}
	}
	if c.err == nil && c.peerGone != nil {
		c.Close(ReasonOf(c.peerGone))
		c.err = c.peerGone
	}
	return c.err
}

func (c *browserConn) Send(m Message) error {
	if c.err == nil && c.out.Len()+c.buffered()+len(m.Data) > c.limits.MaxBacklog {
		c.Close(SlowConsumer)
	}
	if c.err == nil {
		c.out.push(m)
	}
	return c.err
}

// socketOpen is the readyState of a WebSocket that can send. It ends before the
// close event, and a browser logs an error for each message sent in between.
const socketOpen = 1

func (c *browserConn) Flush() error {
	for c.out.Len() > 0 {
		m := c.out.pop()
		switch {
		case c.peerGone != nil || c.socket.Get("readyState").Int() != socketOpen:
		case m.Text:
			c.socket.Call("send", string(m.Data))
		default:
			data := js.Global().Get("Uint8Array").New(len(m.Data))
			js.CopyBytesToJS(data, m.Data)
			c.socket.Call("send", data)
		}
	}
	return c.err
}

func (c *browserConn) buffered() int { return c.socket.Get("bufferedAmount").Int() }

// Backlog allows a window, because a browser counts even what it is about to send.
func (c *browserConn) Backlog() int {
	if c.err != nil {
		return 0
	}
	return max(c.buffered()-portableWindow, 0)
}

func (c *browserConn) Notify(wake func()) {
	c.alarm.set(wake)
	if c.timer != nil {
		c.timer.Stop()
	}
	if c.err != nil || c.peerGone != nil || c.held.Len()+c.inbox.Len() > 0 {
		c.alarm.ring()
	} else if wake != nil && c.Backlog() > 0 {
		c.timer = time.AfterFunc(retryInterval, c.alarm.ring) // there is no event for it
	}
}

// maxCloseText is the longest reason that a browser takes without throwing.
const maxCloseText = 123

func (c *browserConn) Close(why Reason) {
	if c.err != nil {
		return
	}
	_ = c.Flush()
	why = cmp.Or(why, Closed)
	c.err = why
	for name, handler := range c.handlers {
		c.socket.Set(name, js.Null())
		handler.Release()
	}
	// A page may not send the other standard statuses.
	c.socket.Call("close", statusNormal, strings.ToValidUTF8(string(why[:min(len(why), maxCloseText)]), ""))
	c.inbox = messageQueue{}
	c.held = messageQueue{}
	c.alarm.ring()
}
