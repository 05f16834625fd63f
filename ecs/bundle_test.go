package ecs

import (
	"slices"
	"testing"
)

type (
	Place struct{ X, Y int }
	Label struct{ Text string }
	sign  struct {
		Place
		Says Label
	}
)

func TestABundleCopiesComponentsOutAndBack(t *testing.T) {
	w := NewWorld()
	signs := NewBundle[sign](w)
	whole, partial := w.Create(), w.Create()
	Set(w, whole, Place{1, 2})
	Set(w, partial, Place{3, 4})
	if signs.Get(whole) != nil {
		t.Error("there is a sign before any label")
	}
	Set(w, whole, Label{"north"})
	var visited []Entity
	for e, s := range signs.All() {
		visited = append(visited, e)
		s.X += s.Y
		s.Says.Text += "ward"
	}
	if !slices.Equal(visited, []Entity{whole}) || Get[Place](w, whole).X != 1 {
		t.Errorf("visited %v, and before saving has %v", visited, Get[Place](w, whole))
	}
	if signs.Save(partial) || !signs.Save(whole) || Get[Place](w, whole).X != 3 || Get[Label](w, whole).Text != "northward" {
		t.Errorf("after saving it has %v", signs.Get(whole))
	}
	allocations := testing.AllocsPerRun(10, func() {
		for e := range signs.All() {
			signs.Save(e)
		}
	})
	w.Destroy(whole)
	if allocations != 0 || signs.Get(whole) != nil {
		t.Errorf("%v allocations, and a destroyed entity gives %v", allocations, signs.Get(whole))
	}
}

func TestABundleOfTheWrongShapePanics(t *testing.T) {
	for name, create := range map[string]func(){
		"no struct":  func() { NewBundle[int](NewWorld()) },
		"repeated":   func() { NewBundle[struct{ A, B Place }](NewWorld()) },
		"unexported": func() { NewBundle[struct{ _ Place }](NewWorld()) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			create()
		})
	}
}
