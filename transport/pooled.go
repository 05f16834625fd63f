package transport

import (
	"sync"

	"github.com/gridtick/gridtick/transport/internal/queue"
)

const (
	// pooledSize holds a usual burst. A stream that outgrows it goes on with memory of its own.
	pooledSize = 2 << 10
	// maxPooledUses covers joining a game and its first ticks. After that a stream keeps its own memory.
	maxPooledUses = 32
)

// outputPool holds a new stream's output from Send to Flush. A connection starts
// with bursts of lobby text, far larger than the ticks that follow, and growing
// its own queue for them would be a tenth of the garbage that joining makes.
var outputPool = sync.Pool{New: func() any { return new([pooledSize]byte) }}

func (s *stream) takePooledMemory() {
	if s.pooledUses < maxPooledUses && s.out.Cap() == 0 {
		s.pooledUses++
		s.pooled = outputPool.Get().(*[pooledSize]byte)
		s.out = queue.In(s.pooled[:])
	}
}

func (s *stream) returnPooledMemory() {
	if s.pooled == nil || s.out.Len() > 0 {
		return
	}
	if s.out.Cap() <= pooledSize {
		s.out = queue.Bytes{}
	}
	outputPool.Put(s.pooled)
	s.pooled = nil
}
