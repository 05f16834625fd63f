package tiled

import (
	"encoding/xml"
	"errors"
	"maps"
	"slices"
	"strconv"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/gridmap/internal/draft"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

// maxDepth bounds how deep groups and class properties nest.
const maxDepth = 32

var errTooDeep = errors.New("groups or properties are nested more than 32 deep")

// checkProperty bounds a name, since each member of a class or list repeats it.
func checkProperty(name string, depth int) error {
	if len(name) > 256 {
		return errors.New("a property's name is longer than the limit of 256 bytes; shorten it in Tiled")
	}
	if depth > maxDepth {
		return errTooDeep
	}
	return nil
}

// properties are custom properties as text. A member of a class is "name.member",
// and the first item of a list "name.0".
type properties map[string]string

type xmlProperty struct {
	Name    string        `xml:"name,attr"`
	Type    string        `xml:"type,attr"`
	Value   *string       `xml:"value,attr"`
	Lines   string        `xml:",chardata"`
	Members []xmlProperty `xml:"properties>property"`
	Items   []xmlProperty `xml:"item"`
}

func (p *properties) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	var element struct {
		List []xmlProperty `xml:"property"`
	}
	if err := decoder.DecodeElement(&element, &start); err != nil {
		return err
	}
	*p = properties{}
	return p.addXML("", element.List, 0)
}

func (p *properties) addXML(prefix string, list []xmlProperty, depth int) error {
	for _, item := range list {
		name := prefix + item.Name
		if err := checkProperty(name, depth); err != nil {
			return err
		}
		switch {
		case item.Type == "list":
			for i := range item.Items {
				item.Items[i].Name = strconv.Itoa(i)
			}
			if err := p.addXML(name+".", item.Items, depth+1); err != nil {
				return err
			}
		case item.Type == "class":
			if err := p.addXML(name+".", item.Members, depth+1); err != nil {
				return err
			}
		case item.Value == nil:
			(*p)[name] = item.Lines
		case item.Type == "int" || item.Type == "float" || item.Type == "object":
			(*p)[name] = source.PlainNumber(*item.Value)
		default:
			(*p)[name] = *item.Value
		}
	}
	return nil
}

func (p *properties) UnmarshalJSON(text []byte) error {
	*p = properties{}
	if source.First(text) == '{' { // before Tiled 1.2
		return p.addJSON("", text, 0)
	}
	var list []struct {
		Name  string          `json:"name"`
		Value json.RawMessage `json:"value"`
	}
	if json.Unmarshal(text, &list) != nil {
		return &source.ValueError{Value: string(text), Want: "a list of properties"}
	}
	for _, item := range list {
		if err := p.addJSON(item.Name, item.Value, 0); err != nil {
			return err
		}
	}
	return nil
}

func (p *properties) addJSON(name string, value []byte, depth int) error {
	if err := checkProperty(name, depth); err != nil {
		return err
	}
	type typed struct {
		Value json.RawMessage `json:"value"`
	}
	var items []typed
	untyped := func(item typed) bool { return item.Value == nil } // another exporter's list, kept as JSON
	if source.First(value) == '[' && json.Unmarshal(value, &items) == nil && !slices.ContainsFunc(items, untyped) {
		for i, item := range items {
			if err := p.addJSON(name+"."+strconv.Itoa(i), item.Value, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	var members map[string]json.RawMessage
	if source.First(value) != '{' || json.Unmarshal(value, &members) != nil {
		(*p)[name] = source.Plain(value)
		return nil
	}
	if name != "" {
		name += "."
	}
	for _, member := range slices.Sorted(maps.Keys(members)) {
		if err := p.addJSON(name+member, members[member], depth+1); err != nil {
			return err
		}
	}
	return nil
}

// over returns p with base's properties added where p has none of that name.
func (p *properties) over(base properties) properties {
	if len(base) == 0 {
		return *p
	}
	merged := maps.Clone(base)
	maps.Copy(merged, *p)
	return merged
}

// flag returns the first of names that is true here, or "", and whether any of
// them is set at all.
func (p *properties) flag(names []string) (trueName string, set bool) {
	for _, name := range names {
		for key, value := range *p {
			if !draft.SameName(key, name) {
				continue
			}
			set = true
			if draft.IsTrue(value) {
				return name, true
			}
		}
	}
	return "", set
}

func (p *properties) saysTrue(names []string) bool {
	trueName, _ := p.flag(names)
	return trueName != ""
}

// saysFalse reports whether one of names is set and none is true.
func (p *properties) saysFalse(names []string) bool {
	trueName, set := p.flag(names)
	return set && trueName == ""
}
