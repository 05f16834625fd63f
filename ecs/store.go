package ecs

// Pages never move, so a pointer to a component survives the store's growth. They are short, because
// a process holds thousands of worlds of a few entities each.
const pageSize = 8

// store holds every component of one type, by entity index.
type store[T any] struct {
	owners bitset
	pages  []*[pageSize]T
}

func (s *store[T]) at(index int) *T {
	return &s.pages[uint(index)/pageSize][uint(index)%pageSize]
}

func (s *store[T]) add(index int) {
	page := index / pageSize
	for len(s.pages) <= page {
		s.pages = append(s.pages, nil)
	}
	if s.pages[page] == nil {
		s.pages[page] = new([pageSize]T)
	}
	s.owners.add(index)
}

func (s *store[T]) remove(index int) {
	var zero T
	*s.at(index) = zero // so that the collector can free what it points to
	s.owners.remove(index)
}

func (s *store[T]) copyTo(index int, dst any)   { *dst.(*T) = *s.at(index) }
func (s *store[T]) copyFrom(index int, src any) { *s.at(index) = *src.(*T) }

// column is a store as the world sees it, without its type.
type column struct {
	key    any // a nil *T
	owners *bitset
	store  interface {
		remove(index int)
		copyTo(index int, dst any)
		copyFrom(index int, src any)
	}
}

// findStore returns nil if no entity has ever had a T. A game has tens of component types, and over
// so few a scan is faster and smaller than a map.
func findStore[T any](w *World) *store[T] {
	for i := range w.columns {
		if s, ok := w.columns[i].store.(*store[T]); ok {
			return s
		}
	}
	return nil
}

func ensureStore[T any](w *World) *store[T] {
	s := findStore[T](w)
	if s == nil {
		s = new(store[T])
		w.columns = append(w.columns, column{key: (*T)(nil), owners: &s.owners, store: s})
	}
	return s
}

func (w *World) ownersOf(key any) bitset {
	for i := range w.columns {
		if w.columns[i].key == key {
			return *w.columns[i].owners
		}
	}
	return nil
}

// columnOf returns a column with no store if no entity has ever had such a component.
func (w *World) columnOf(key any) column {
	for _, c := range w.columns {
		if c.key == key {
			return c
		}
	}
	return column{key: key}
}
