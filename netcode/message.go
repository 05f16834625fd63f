package netcode

// The layout of each message is in docs/protocol.md.
type messageType uint8

const (
	welcomeMessage messageType = iota + 1
	snapshotMessage
	eventMessage
	cellsMessage
	mapMessage
	replyMessage
	pongMessage
	recapMessage
	handoverMessage
	causeMessage
	paceMessage
	putOffMessage
)

const (
	beginMessage messageType = iota + 16
	inputMessage
	commandMessage
	pingMessage
	receiptMessage
)

// What a snapshot says about a known entity.
const (
	opSkip = iota
	opGone
	opReplace
	opTeleport
	opDelta // sent as a single 1 bit; the others as a 0 bit and then their number
)

const (
	protocolVersion = 1
	maxTick         = 1<<44 - 1
	maxTickRate     = 1000
	maxDeclarations = 256     // of each sort
	maxWelcomeWords = 1 << 16 // of all schemas together
	maxKnownWords   = 1 << 21 // of all the entities that a client knows
	maxHeldWords    = 1 << 24 // of those and their recent past
	maxCellChanges  = 1 << 20 // in one message
	maxWaitingCells = 1 << 22 // changes that wait for their snapshot, and as many that wait to be drawn
	minEntityWords  = 16      // what an entity counts for at least, for its bookkeeping
	maxCommands     = 32      // unanswered, per client
	viewSteps       = 16      // parts of a tick in an input's view time
)

// An ID names an entity. The zero ID is none. A field of this type refers to an entity, which the client may not
// know: it can be gone or out of view.
type ID uint32

// A CellChange is the new value of one cell of the map.
type CellChange struct {
	X, Y int
	Cell uint8
}
