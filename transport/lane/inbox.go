package lane

import "github.com/gridtick/gridtick/transport"

// maxEarly is how far ahead of its turn a message is kept. Its sender will repeat one that is not.
const maxEarly = 256

// An inbox puts the messages that come by both ways in order, and drops the repeats.
type inbox struct {
	had        uint64                       // messages delivered, and so the number of the next
	socketNext uint64                       // the number of the socket's next message, which is never above had
	early      map[uint64]transport.Message // from the lane, by number
}

// keep takes a datagram's messages, and returns those that are new.
func (in *inbox) keep(d datagram) (news []transport.Message) {
	if in.early == nil {
		in.early = map[uint64]transport.Message{}
	}
	for i, m := range d.messages {
		number := d.first + uint64(i)
		_, known := in.early[number]
		if !known && number >= in.had && number < in.had+maxEarly {
			in.early[number] = m
			news = append(news, m)
		}
	}
	return news
}

// hasNext reports whether the lane has brought the message whose turn it is.
func (in *inbox) hasNext() bool {
	_, found := in.early[in.had]
	return found
}

// takeNext removes the message that hasNext found.
func (in *inbox) takeNext() transport.Message {
	m := in.early[in.had]
	delete(in.early, in.had)
	in.had++
	return m
}

// countFromSocket reports whether the socket's next message is new.
func (in *inbox) countFromSocket() bool {
	in.socketNext++
	if in.socketNext <= in.had {
		return false
	}
	delete(in.early, in.had)
	in.had++
	return true
}

// skipTo reports false if the peer leaves out messages that never came, or goes back.
func (in *inbox) skipTo(next uint64) bool {
	if next < in.socketNext || next > in.had {
		return false
	}
	in.socketNext = next
	return true
}
