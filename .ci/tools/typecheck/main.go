// Command typecheck checks the given packages and all that they import, for the system in GOOS and GOARCH.
// It finds what a build for that system would, short of linking, in far less time.
package main

import (
	"errors"
	"log"
	"os"

	"golang.org/x/tools/go/packages"
)

func main() {
	log.SetFlags(0)
	err := check(".", os.Args[1:]...)
	if err != nil {
		log.Fatal("typecheck: ", err)
	}
}

func check(dir string, patterns ...string) error {
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.LoadAllSyntax &^ packages.NeedTypesInfo}, patterns...)
	switch {
	case err != nil:
		return err
	case len(loaded) == 0:
		return errors.New("found no package")
	case packages.PrintErrors(loaded) > 0:
		return errors.New("the code does not compile")
	}
	return nil
}
