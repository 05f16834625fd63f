package netcode

import "slices"

const tooManyCommands = "too many commands at once"

type queuedCommand struct {
	call    uint64
	index   int
	after   uint64 // inputs that came before it
	request Value
}

// A commandHandler returns the reply's record.
type commandHandler func(p *Peer, request Value) ([]uint64, error)

// Handle sets what the server does on the command. The handler runs inside [Peer.Step], after the inputs that the
// client sent before the command. The text of its error goes to the client. A command with no handler is refused.
func (d *Command[Request, Reply]) Handle(s *Server, handler func(p *Peer, request Request) (Reply, error)) {
	s.handlers[s.indexOf(&d.declaration)] = func(p *Peer, value Value) ([]uint64, error) {
		var request Request
		if err := Decode(value, &request); err != nil {
			return nil, err
		}
		reply, err := handler(p, request)
		return quantizeOutgoing(s, d.reply, &reply, &s.scratch), err
	}
}

func (p *Peer) receiveCommand(r *bitReader) error {
	if !p.begun {
		return nil
	}
	declared := p.server.declared[commandRole]
	command := queuedCommand{after: p.inputs.received()}
	command.call = r.uvar(7)
	command.index = r.index(len(declared), 4, "command")
	if r.ok() {
		command.request = declared[command.index].layout.readFull(r, &p.server.scratch)
	}
	if err := r.end(); err != nil {
		return err
	}
	if len(p.commands) == maxCommands {
		p.reply(command, nil, refusal(tooManyCommands))
		return nil
	}
	command.request.record = slices.Clone(command.request.record)
	p.commands = append(p.commands, command)
	return nil
}

func (p *Peer) runCommands() {
	for len(p.commands) > 0 && p.commands[0].after <= p.inputs.consumed {
		command := p.commands[0]
		p.commands = slices.Delete(p.commands, 0, 1)
		if handler := p.server.handlers[command.index]; handler != nil {
			record, err := handler(p, command.request)
			p.reply(command, record, err)
		} else {
			p.reply(command, nil, refusal("the game does not handle this command"))
		}
	}
}

func (p *Peer) reply(command queuedCommand, record []uint64, err error) {
	w := &p.server.out
	w.start(replyMessage)
	w.uvar(command.call, 7)
	w.flag(err == nil)
	if err == nil {
		p.server.declared[commandRole][command.index].reply.writeFull(w, record)
	} else {
		w.text(cutText(err.Error(), maxText))
	}
	p.enqueue(w.finish())
}

// A pendingCall is a command that a client has sent and the server has not answered.
type pendingCall struct {
	number uint64
	reply  *layout
	done   func(Value, error)
}

// Call sends the command, in order with the client's inputs. If it returns nil, done is called exactly once, from
// [Client.Receive] or [Client.Reset]: with the reply, with the game's error, which wraps [ErrRefused], or with [ErrNoGame]
// if the game or the connection ended first, when the command may or may not have run. Done may be nil.
// At most 32 calls can wait at once.
func (d *Command[Request, Reply]) Call(c *Client, request Request, done func(Reply, error)) error {
	if !c.welcomed || c.options.Send == nil {
		return ErrNoGame
	}
	index, err := c.find(&d.declaration)
	if err != nil {
		return err
	}
	if len(c.calls) == maxCommands {
		return refusal(tooManyCommands)
	}
	c.lastCall++
	c.calls = append(c.calls, pendingCall{c.lastCall, d.reply, func(value Value, err error) {
		var reply Reply
		if err == nil {
			err = Decode(value, &reply)
		}
		if done != nil {
			done(reply, err)
		}
	}})
	c.out.start(commandMessage)
	c.out.uvar(c.lastCall, 7)
	c.out.uvar(uint64(index), 4)
	var scratch []uint64 // not the client's, which may hold the event that this call answers
	d.layout.writeFull(&c.out, quantize(d.layout, &request, &scratch))
	c.send()
	return nil
}

func (c *Client) receiveReply(r *bitReader) error {
	number := r.uvar(7)
	i := slices.IndexFunc(c.calls, func(call pendingCall) bool { return call.number == number })
	if i < 0 {
		if r.ok() {
			return nil // a recording of a player answers commands that this client never sent
		}
		return r.end()
	}
	var value Value
	var refused error
	call := c.calls[i]
	accepted := r.flag()
	if accepted {
		value = call.reply.readFull(r, &c.scratch)
	} else {
		refused = refusal(r.text())
	}
	if err := r.end(); err != nil {
		return err
	}
	c.calls = slices.Delete(c.calls, i, i+1)
	call.done(value, refused)
	return nil
}
