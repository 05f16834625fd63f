package allowance

// Backlog says what may wait in one connection's output: a limit, and beside it one message that would take most of
// that limit or more, such as a map. Sending that says nothing of how fast the peer reads.
type Backlog struct {
	large int // the size of the largest such message since the output was empty
}

// Admit reports whether a message of that size may join the bytes that are queued.
func (b *Backlog) Admit(size, queued, limit int) bool {
	if queued == 0 {
		b.large = 0
	}
	if size > limit/2 {
		b.large = max(b.large, size)
	}
	return queued+size-b.large <= limit
}
