package tiled_test

import (
	"testing"

	"github.com/gridtick/gridtick/gridmap/internal/maptest"
)

func TestAnInfiniteMapGrowsOnlyForTheCellsOfSolidObjects(t *testing.T) {
	for name, c := range map[string]struct {
		solid, grid string
		warnings    []string
	}{
		"before the tiles": {`{"x":-20,"y":-10,"width":10,"height":10}`, "#... ..#P", nil},
		"a line":           {`{"x":35,"polyline":[{"x":0,"y":0},{"x":0,"y":20}]}`, "#P.# ...#", nil},
		"thin":             {`{"x":21,"width":2,"height":10}`, "#P#", nil},
		"a slight overlap": {`{"x":-3,"y":-3,"width":13,"height":16}`, "#P", nil},
		"a point":          {`{"x":90,"point":true}`, "#P", nil},
		"far astray":       {`{"x":9000000,"width":10,"height":10}`, "#P", []string{"left out"}},
	} {
		t.Run(name, func(t *testing.T) {
			file := open(t, tmj(`"infinite":true,"layers":[
				{"type":"tilelayer","name":"collision","chunks":[{"width":2,"height":1,"data":[1,0]}]},
				{"class":"collision","objects":[`+c.solid+`]},
				{"objects":[{"name":"start","x":15,"y":5},{"name":"cloud","x":-500,"width":50,"height":50}]}]`), nil)
			maptest.Grid(t, file.Map, c.grid)
			maptest.Warned(t, file.Warnings, c.warnings...)
		})
	}
}
