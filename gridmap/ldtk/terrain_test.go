package ldtk_test

import (
	"testing"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/maptest"
	"github.com/gridtick/gridtick/gridmap/ldtk"
)

func TestTerrainComesFromAnIntGridLayerAndFromEntities(t *testing.T) {
	slide := layer("Things", "Entities", `"entityInstances":[{"__identifier":"Slide","__grid":[2,0],
		"fieldInstances":[{"__identifier":"cost","__value":0.5},{"__identifier":"oneWay","__value":"Left"}]}]`)
	text := project(slide, intGrid("Cost", "2,4,4,0,0,0"), intGrid("A", "1,0,0,0,0,0"))
	m := open(t, text, &ldtk.Options{Cost: "cost", Edges: true}).Map
	if !m.Blocked(0, 0) || m.Terrain(1, 0).Cost != 4 || m.Terrain(2, 0).Cost != 0.5 || m.Terrain(0, 1).Cost != 1 {
		t.Errorf("the top row is %+v, %+v and %+v", m.Terrain(0, 0), m.Terrain(1, 0), m.Terrain(2, 0))
	}
	left, right := gridmap.Point{X: 1}, gridmap.Point{X: 2}
	if m.CanStep(left, right) || !m.CanStep(right, left) {
		t.Errorf("the slide is %+v", m.Terrain(2, 0))
	}
	_, err := try(project(intGrid("A", "1,0,0,0,0,0")), &ldtk.Options{Speed: "pace"})
	maptest.Refused(t, err, `"pace"`)
}
