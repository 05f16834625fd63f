package netcode

import "strings"

const typeScriptHead = `// Written by "gridtick types". Run that again when the game's Go types change.

declare global {
  /** Gives the browser library this game's types. There is no such variable at run time. */
  var gridtickTypes: GameTypes;
}

`

// TypeScript returns the text of a .d.ts file that gives the browser library the types of the running game, as the
// command "gridtick types" prints it. It returns "" before a welcome.
func (c *Client) TypeScript() string {
	if !c.welcomed {
		return ""
	}
	schema := func(d *declaration) string { return d.layout.typeScript() }
	command := func(d *declaration) string {
		return tsObject([]string{"request: " + schema(d), "reply: " + d.reply.typeScript()})
	}
	controlled := `keyof GameTypes["entities"]`
	if me := c.Me(); me != nil {
		controlled = tsString(me.Kind())
	}
	return typeScriptHead + "export interface GameTypes " + tsObject([]string{
		"entities: " + tsNamed(c.declared[kindRole], schema),
		"controlled: " + controlled,
		"input: " + c.input.typeScript(),
		"state: " + c.state.layout.typeScript(),
		"constants: " + c.constants.layout.typeScript(),
		"events: " + tsNamed(c.declared[eventRole], schema),
		"commands: " + tsNamed(c.declared[commandRole], command),
	}) + "\n"
}

func (f *field) typeScript() string {
	switch f.typ {
	case boolField:
		return "boolean"
	case longField:
		return "bigint"
	case stringField:
		return "string"
	case arrayField, listField:
		return f.elem.typeScript() + "[]"
	case structField:
		members := make([]string, len(f.fields))
		for i := range f.fields {
			members[i] = f.fields[i].name + ": " + f.fields[i].typeScript()
		}
		return tsObject(members)
	default:
		return "number"
	}
}

func tsNamed(list []*declaration, typeOf func(*declaration) string) string {
	members := make([]string, len(list))
	for i, d := range list {
		key := d.name
		if !validName(key) {
			key = tsString(key)
		}
		members[i] = key + ": " + typeOf(d)
	}
	return tsObject(members)
}

func tsObject(members []string) string {
	if len(members) == 0 {
		return "Record<never, never>"
	}
	lines := strings.Join(members, ";\n") + ";"
	return "{\n  " + strings.ReplaceAll(lines, "\n", "\n  ") + "\n}"
}

// tsString quotes a name. Go's own quoting has escapes that JavaScript lacks.
func tsString(name string) string {
	escapes := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	return `"` + escapes.Replace(name) + `"`
}
