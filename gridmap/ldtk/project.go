package ldtk

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/gridmap/internal/draft"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

type number = source.Number

// project mirrors a .ldtk file. A .ldtkl file is one level, so it fits too.
type project struct {
	level
	Defs struct {
		Layers   []layerDef   `json:"layers"`
		Tilesets []tilesetDef `json:"tilesets"`
	} `json:"defs"`
	Levels []level `json:"levels"`
	Worlds []struct {
		Identifier string  `json:"identifier"`
		Levels     []level `json:"levels"`
	} `json:"worlds"`
}

type layerDef struct {
	Identifier string `json:"identifier"`
	Values     []struct {
		Value      number `json:"value"` // absent before LDtk 0.8, when values counted up from the first
		Identifier string `json:"identifier"`
		Group      number `json:"groupUid"` // 0 for none
	} `json:"intGridValues"`
	Groups []struct {
		UID        number `json:"uid"`
		Identifier string `json:"identifier"`
	} `json:"intGridValuesGroups"`
}

type level struct {
	Identifier string  `json:"identifier"`
	IID        string  `json:"iid"`
	External   string  `json:"externalRelPath"`
	Fields     []field `json:"fieldInstances"`
	Layers     []layer `json:"layerInstances"`

	Background      string           `json:"__bgColor"`
	BackgroundPath  string           `json:"bgRelPath"`
	BackgroundPlace *backgroundPlace `json:"__bgPos"`

	path string // "world/level" in a project with worlds
}

type field struct {
	Identifier string          `json:"__identifier"`
	Value      json.RawMessage `json:"__value"`
}

// propertiesOf leaves out fields that are null, which is how LDtk says "not set".
func propertiesOf(fields []field) map[string]string {
	properties := make(map[string]string, len(fields))
	for _, f := range fields {
		if first := source.First(f.Value); first != 0 && first != 'n' {
			properties[f.Identifier] = source.Plain(f.Value)
		}
	}
	return properties
}

func readProject(fsys fs.FS, name string) (*project, error) {
	text, err := source.Read(fsys, name)
	if err != nil {
		return nil, err
	}
	var p project
	if err := source.JSON(text, &p); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &p, nil
}

func (p *project) isLevelFile() bool { return p.Layers != nil }

func (p *project) allLevels() []level {
	levels := p.Levels
	if p.isLevelFile() {
		levels = []level{p.level}
	}
	for i := range levels {
		levels[i].path = levels[i].Identifier
	}
	for _, world := range p.Worlds {
		for _, l := range world.Levels {
			l.path = world.Identifier + "/" + l.Identifier
			levels = append(levels, l)
		}
	}
	return levels
}

func pathsOf(levels []level) []string {
	paths := make([]string, len(levels))
	for i, l := range levels {
		paths[i] = l.path
	}
	return paths
}

func chooseLevel(levels []level, name string) (*level, error) {
	if len(levels) == 0 {
		return nil, errors.New("it has no levels; is it an LDtk project?")
	}
	if name == "" {
		return &levels[0], nil
	}
	found := draft.Select(levels, name, func(l level) []string { return []string{l.Identifier, l.path, l.IID} })
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("no level is called %q; the levels are %s", name, draft.List(pathsOf(levels)))
	case 1:
		return &found[0], nil
	}
	return nil, fmt.Errorf("several levels are called %q; name one of %s", name, draft.List(pathsOf(found)))
}

// load reads a level that is saved in a file of its own.
func (l *level) load(fsys fs.FS, projectName string) error {
	if l.Layers != nil || l.External == "" {
		return nil
	}
	name, err := source.Resolve(fsys, projectName, l.External)
	if err != nil {
		return fmt.Errorf("it is saved in %w; keep the folder of levels beside the project", err)
	}
	file, err := readProject(fsys, name)
	if err != nil {
		return err
	}
	file.path = l.path
	*l = file.level
	return nil
}

// valueName is what the project calls an IntGrid value, and the group that it is in. Either may be empty.
type valueName struct{ own, group string }

// valueNames returns the names that the project gives to a layer's values.
func (p *project) valueNames(layerName string) map[uint32]valueName {
	names := map[uint32]valueName{}
	at := slices.IndexFunc(p.Defs.Layers, func(def layerDef) bool { return draft.SameName(def.Identifier, layerName) })
	if at < 0 {
		return names
	}
	def := p.Defs.Layers[at]
	groups := map[number]string{}
	for _, group := range def.Groups {
		groups[group.UID] = group.Identifier
	}
	delete(groups, 0)
	for i, v := range def.Values {
		value, err := v.Value.Int("", 1, maxValue)
		if err != nil {
			value = i + 1
		}
		names[uint32(value)] = valueName{v.Identifier, groups[v.Group]}
	}
	return names
}
