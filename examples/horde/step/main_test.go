package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Players download all that this program imports.
func TestTheWasmBuildHoldsNothingOfTheServer(t *testing.T) {
	const module = "github.com/gridtick/gridtick/"
	allowed := []string{"netcode", "gridmap", "gridmap/internal/charset", "room/webclient/wasmstep", "examples/horde/internal/rules", "examples/horde/step"}

	list := exec.Command("go", "list", "-deps", "-f", "{{.ImportPath}} {{.Standard}}", ".")
	list.Env = append(list.Environ(), "GOOS=js", "GOARCH=wasm")
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	found := 0
	for line := range strings.Lines(string(output)) {
		name, standard, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case slices.Contains(allowed, strings.TrimPrefix(name, module)):
			found++
		case strings.HasPrefix(name, "golang.org/x/text/"): // for gridmap.ParseJSON
		case standard != "true", name == "net", name == "log/slog", name == "os/exec":
			t.Errorf("the step imports %s", name)
		}
	}
	if found != len(allowed) {
		t.Errorf("found %d of %v in:\n%s", found, allowed, output)
	}
}
