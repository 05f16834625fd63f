package world

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	json "github.com/goccy/go-json"
)

// recordFormat is the version of the stored form, which docs/checkpoint-format.md specifies.
const recordFormat = 1

// A record is one identity's value in the store.
type record struct {
	Format   int    `json:"format"`
	Identity string `json:"identity"` // for operators; the record's name is what finds it
	content
	Holder *holder `json:"holder,omitempty"`
	Trade  *trade  `json:"trade,omitempty"`
}

// content is a save at one moment.
type content struct {
	Version int             `json:"version"`
	Zone    string          `json:"zone"`
	Save    json.RawMessage `json:"save"`
}

// A holder is the only room that may write a record.
type holder struct {
	Room  string `json:"room"`
	Life  string `json:"life"`  // tells one run of the room from the next; see room.Saves
	Epoch uint64 `json:"epoch"` // of the room, which rises each time it is restored
	Lease string `json:"lease"` // random, and the same from joining to leaving
}

// A trade is content that takes the place of the record's own if the trade of that id was committed.
type trade struct {
	ID string `json:"id"`
	content
}

func (c content) equal(other content) bool {
	return c.Version == other.Version && c.Zone == other.Zone && string(c.Save) == string(other.Save)
}

func (c content) empty() bool { return len(c.Save) == 0 || string(c.Save) == "null" }

// nameOf is a hash because an identity may hold what a store's names may not.
func nameOf(identity string) string {
	sum := sha256.Sum256([]byte(identity))
	return hex.EncodeToString(sum[:])
}

func decodeRecord(stored []byte) (record, error) {
	var r record
	err := json.Unmarshal(stored, &r)
	switch {
	case r.Format > recordFormat:
		return record{}, fmt.Errorf("%w: its format is %d, and this server knows %d", NewerSave, r.Format, recordFormat)
	case err != nil:
		return record{}, fmt.Errorf("%w: %w", BadSave, err)
	case r.Format < 1 || r.empty() || r.Trade != nil && r.Trade.empty():
		return record{}, fmt.Errorf(`%w: it lacks "format" or "save"`, BadSave)
	}
	return r, nil
}
