package replay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gridtick/gridtick/netcode"
)

// A Reader plays a replay file into a netcode.Client, one tick at a time. It is not safe for concurrent use. It keeps
// one record in memory, and an index of the keyframes and players.
type Reader struct {
	index
	file   *records
	game   *netcode.Client
	damage error

	next uint64 // the tick that Next plays
	err  error  // stops Next until a Seek
}

// NewReader checks the whole file, and stops before its first tick. A file that is cut short or corrupt opens, and ends
// at the last good tick: see [Reader.Damage]. Only if it has no good tick does the error wrap [ErrDamaged].
//
// The options, which may be nil, are those of the reader's client: OnMap and OnCells give the map, and OnEvent the events.
func NewReader(file io.ReadSeeker, options *netcode.ClientOptions) (*Reader, error) {
	records, err := openRecords(file)
	if err != nil {
		return nil, err
	}
	r := &Reader{file: records, game: netcode.NewClient(options)}
	r.damage = r.scan(records)
	if r.damage != nil && !errors.Is(r.damage, ErrDamaged) {
		return nil, r.damage
	}
	if len(r.entries) == 0 {
		return nil, fmt.Errorf("%w, before the first tick", cmp.Or(r.damage, records.damaged("it ends")))
	}
	r.next = r.info.FirstTick
	if err := records.moveTo(r.entries[0].offset); err != nil {
		return nil, err
	}
	return r, nil
}

// Info describes the recording.
func (r *Reader) Info() Info { return r.info }

// Damage returns nil for a whole file. For one that is cut short, corrupt or still being recorded, the error wraps
// [ErrDamaged] and says where it stops.
func (r *Reader) Damage() error { return r.damage }

// Game returns the client that the file is played into. Its Known entities and their Latest values, its State and its
// Tick are those of the tick last played.
func (r *Reader) Game() *netcode.Client { return r.game }

// Next plays one tick. After the last it returns io.EOF, also in a damaged file. Any other error lasts until a Seek.
func (r *Reader) Next() error {
	if r.err == nil && r.next > r.info.LastTick {
		return io.EOF
	}
	return r.playTo(r.next)
}

// Seek goes forwards or backwards to a tick, or to the nearer end of the recording, and plays that tick as Next would.
// The client gets a welcome, and none of the events of earlier ticks.
func (r *Reader) Seek(tick uint64) error {
	tick = min(max(tick, r.info.FirstTick), r.info.LastTick)
	// A keyframe of the tick itself would do, but has none of its events.
	i, _ := slices.BinarySearchFunc(r.entries, tick, func(e entry, tick uint64) int { return cmp.Compare(e.tick, tick) })
	from := r.entries[max(i-1, 0)]
	r.game.Reset()
	r.next = from.tick
	r.err = r.file.moveTo(from.offset)
	return r.playTo(tick)
}

func (r *Reader) playTo(target uint64) error {
	for r.err == nil && r.next <= target {
		var t recordType
		var payload []byte
		t, payload, r.err = r.file.next()
		if t == tickRecord || t == keyframeRecord && !r.game.Playing() {
			r.err = r.play(payload, r.next == target)
		}
	}
	return r.err
}

func (r *Reader) play(payload []byte, withEvents bool) error {
	rate := uint64(r.info.TickRate)
	elapsed := r.next - r.info.FirstTick
	now := time.Duration(elapsed/rate)*time.Second + time.Duration(elapsed%rate)*time.Second/time.Duration(rate)
	_, messages, _ := cutNumber(payload)
	for {
		message, rest, ok := cutMessage(messages)
		if !ok {
			break
		}
		messages = rest
		if message[0] == eventMessage && !withEvents {
			continue
		}
		err := r.game.Receive(now, message)
		if errors.Is(err, netcode.ErrMalformed) {
			return fmt.Errorf("%w: %w", r.file.damaged("a message is wrong"), err)
		}
		if err != nil {
			return err
		}
	}
	if !r.game.Playing() || r.game.Tick() != r.next || r.game.TickRate() != r.info.TickRate {
		return r.file.damaged("the messages are not those of their tick")
	}
	r.game.Update(now)
	r.next++
	return nil
}
