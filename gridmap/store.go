package gridmap

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	storeExtension = ".json"
	maxIDBytes     = 128
	maxStoredBytes = 1 << 30 // room for the largest map, all walls
)

// ErrInvalidID is wrapped by the error for an id that a [Store] refuses.
var ErrInvalidID = errors.New("invalid map id")

// Store keeps maps as ZP2 map files named <id>.json in one folder. It is safe
// for any number of goroutines and processes.
//
// An id may come from a stranger: none can name a file outside the folder. It
// has 1 to 128 bytes of letters, digits, spaces and - _ . ( ) +, and does not
// start with a dot. The error for a map that is not there wraps [fs.ErrNotExist].
type Store struct{ dir string }

// NewStore returns the store in the folder dir, which the first save creates.
func NewStore(dir string) *Store { return &Store{dir: filepath.Clean(dir)} }

// Save writes a map under an id, replacing any other. A reader, also after a
// crash, finds the old map or the new one, never a part.
func (s *Store) Save(id string, m *Map) error {
	path, err := s.path(id)
	if err != nil {
		return err
	}
	data, err := m.MarshalJSON()
	if err == nil {
		err = replaceFile(path, append(data, '\n'))
	}
	if err != nil {
		return fmt.Errorf("save map %q: %w", id, err)
	}
	return nil
}

// Load reads a map from a file of up to 1 GiB. It follows no symbolic link out of the folder.
func (s *Store) Load(id string) (*Map, error) {
	path, err := s.path(id)
	if err != nil {
		return nil, err
	}
	data, err := s.read(filepath.Base(path))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return ParseJSON(path, data)
}

func (s *Store) read(name string) ([]byte, error) {
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	info, err := root.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxStoredBytes {
		return nil, errors.New("not a regular file of at most 1 GiB")
	}
	return root.ReadFile(name)
}

// List returns the ids, sorted. A folder that does not exist has none.
func (s *Store) List() ([]string, error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list maps: %w", err)
	}
	ids := []string{}
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), storeExtension); ok && validID(id) && !entry.IsDir() {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, nil
}

// Delete removes a map.
func (s *Store) Delete(id string) error {
	path, err := s.path(id)
	if err != nil {
		return err
	}
	return os.Remove(path)
}

func (s *Store) path(id string) (string, error) {
	if !validID(id) {
		return "", fmt.Errorf("%w %.40q: use 1 to %d letters, digits, spaces or - _ . ( ) +, with no dot first", ErrInvalidID, id, maxIDBytes)
	}
	return filepath.Join(s.dir, id+storeExtension), nil
}

func validID(id string) bool {
	forbidden := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune(" -_.()+", r)
	}
	// IsLocal also refuses the names of Windows devices, such as NUL.
	return len(id) <= maxIDBytes && filepath.IsLocal(id) && id[0] != '.' &&
		utf8.ValidString(id) && !strings.ContainsFunc(id, forbidden)
}

// replaceFile writes beside path and renames, which replaces a link and not its target.
func replaceFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), ".saving-*")
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if old, err := os.Lstat(path); err == nil && old.Mode().IsRegular() {
		mode = old.Mode().Perm()
	}
	// Some file systems have no modes, and the map is saved all the same.
	_ = temporary.Chmod(mode)
	_, err = temporary.Write(data)
	err = errors.Join(err, temporary.Sync(), temporary.Close())
	if err == nil {
		err = os.Rename(temporary.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
	}
	return err
}
