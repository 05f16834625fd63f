// Apicheck compares the exported API of the module in the current folder with the baseline in .ci/api,
// using apidiff, and fails on an incompatible change. With -write it replaces the baseline.
//
// The baseline is Go declarations, one file to a package, so that a change to it can be read in a diff.
package main

import (
	"errors"
	"flag"
	"fmt"
	"go/types"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

func main() {
	write := flag.Bool("write", false, "replace the baseline")
	release := flag.String("release", "", "compare with the baseline of the release checked out in this `folder`")
	flag.Parse()
	m, err := load(".")
	if err == nil && *release != "" {
		m.baseline = filepath.Join(*release, ".ci", "api")
		m.library = nil // the release has no baseline for packages added since
	}
	if err == nil && *write {
		err = m.writeBaseline()
	}
	if err == nil {
		err = m.check(os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "apicheck:", err)
		os.Exit(1)
	}
}

type module struct {
	path     string
	baseline string                    // the baseline's folder
	packages map[string]*types.Package // by import path, with all that they import
	library  []*types.Package
}

func load(dir string) (*module, error) {
	const mode = packages.NeedName | packages.NeedTypes | packages.NeedImports | packages.NeedDeps |
		packages.NeedModule
	roots, err := packages.Load(&packages.Config{Dir: dir, Mode: mode}, "./...")
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(roots) > 0 {
		return nil, errors.New("the module does not compile")
	}
	m := &module{baseline: filepath.Join(dir, ".ci", "api"), packages: map[string]*types.Package{}}
	packages.Visit(roots, nil, func(p *packages.Package) { m.packages[p.PkgPath] = p.Types })
	for _, p := range roots {
		m.path = p.Module.Path
		folders := strings.Split(p.PkgPath, "/")
		if p.Name != "main" && !slices.Contains(folders, "internal") && !slices.Contains(folders, "examples") {
			m.library = append(m.library, p.Types)
		}
	}
	if len(m.library) == 0 {
		return nil, errors.New("found no library package")
	}
	return m, nil
}

// check reports additions to out, and returns every incompatible change as an error.
func (m *module) check(out io.Writer) error {
	baseline, err := m.readBaseline()
	if err != nil {
		return err
	}
	var problems []error
	for _, p := range m.library {
		if baseline[p.Path()] == nil {
			problems = append(problems, fmt.Errorf("%s has no baseline: run .ci/api-update", p.Path()))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(baseline)) {
		if m.packages[path] == nil {
			problems = append(problems, fmt.Errorf("%s: package removed", path))
			continue
		}
		for _, change := range apidiff.Changes(baseline[path], m.packages[path]).Changes {
			if !change.Compatible {
				problems = append(problems, fmt.Errorf("%s: %s", path, change.Message))
			} else if slices.Contains(m.library, m.packages[path]) {
				fmt.Fprintf(out, "%s: %s (compatible; .ci/api-update records it)\n", path, change.Message)
			}
		}
	}
	if len(problems) == 0 {
		fmt.Fprintln(out, len(baseline), "packages are compatible with the baseline")
	}
	return errors.Join(problems...)
}
