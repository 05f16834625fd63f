package source

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	json "github.com/goccy/go-json"
)

// First returns the first byte of text that is not space, or 0.
func First(text []byte) byte {
	text = bytes.TrimSpace(text)
	if len(text) > 0 {
		return text[0]
	}
	return 0
}

// JSON is [json.Unmarshal] with errors that give a line and a column.
func JSON(text []byte, into any) error {
	err := json.Unmarshal(text, into)
	if err == nil {
		return nil
	}
	if bad, ok := errors.AsType[*ValueError](err); ok {
		return fmt.Errorf("%s: %w", placeOfValue(text, bad.Value), bad)
	}
	if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: a value of the wrong type (%s); save the map again in its editor", place(text, int(bad.Offset)), bad.Value)
	}
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s: invalid JSON: %w; mend it there, or save the map again in its editor", place(text, int(bad.Offset)-1), err)
	}
	return fmt.Errorf("invalid JSON: %w", err)
}

// placeOfValue searches, because a type's own UnmarshalJSON is not told where it is.
func placeOfValue(text []byte, value string) string {
	needle := []byte(`"` + value + `"`)
	if !bytes.Contains(text, needle) {
		needle = []byte(value)
	}
	first := bytes.Index(text, needle)
	if first != bytes.LastIndex(text, needle) {
		return "at or after " + place(text, first)
	}
	return place(text, first)
}

func place(text []byte, offset int) string {
	before := text[:min(max(offset, 0), len(text))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(line)+1)
}

// Items returns what is between the brackets of a JSON array.
func Items(array []byte) ([]byte, bool) {
	array = bytes.TrimSpace(array)
	if len(array) < 2 || array[0] != '[' {
		return nil, false
	}
	return array[1 : len(array)-1], true
}

// Plain spells a JSON value as a property: a string without its quotes, a
// whole number without a fraction, null as "", and the rest as compact JSON.
func Plain(value []byte) string {
	value = bytes.TrimSpace(value)
	var text string
	if len(value) == 0 || (value[0] == '"' || value[0] == 'n') && json.Unmarshal(value, &text) == nil {
		return text
	}
	var compact bytes.Buffer
	if (value[0] == '[' || value[0] == '{') && json.Compact(&compact, value) == nil {
		return compact.String()
	}
	return PlainNumber(string(value))
}

// PlainNumber turns 5.0 into 5, so that a game can parse it as an integer.
// Anything that is not a number comes back unchanged.
func PlainNumber(text string) string {
	if number, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, ".eE") {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return text
}
