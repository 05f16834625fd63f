package webclient_test

import (
	"log"
	"net/http"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/mapfile"
	"github.com/gridtick/gridtick/room/webclient"
)

// A page can then load /art/town.json.
func ExampleFiles() {
	isSign := func(m gridmap.Marker) bool { return m.Type == "sign" }
	file, err := mapfile.OpenPath("maps/town.tmx", &mapfile.Options{Art: true, Public: isSign})
	if err != nil {
		log.Fatal(err)
	}
	for _, warning := range file.Warnings {
		log.Print(warning)
	}
	http.Handle("/art/", webclient.Files(file.Art))
}
