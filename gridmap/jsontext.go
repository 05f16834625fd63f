package gridmap

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"
)

// decodeJSON unmarshals, and gives an error its line and column.
func decodeJSON(data []byte, into any) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return errors.New("the map file is empty")
	}
	err := unmarshalJSON(data, into)
	var syntax *jsonSyntaxError
	var mismatch *jsonTypeError
	switch {
	case errors.As(err, &mismatch):
		return fmt.Errorf("%s: expected %s", place(data, mismatch.Offset), describe(mismatch.Type))
	case errors.As(err, &syntax):
		return fmt.Errorf("%s: not valid JSON: %s", place(data, syntax.Offset), printable(strings.TrimPrefix(err.Error(), "json: ")))
	}
	return err
}

// place names the last byte of the first count, which is the one that the decoder refused.
func place(data []byte, count int64) string {
	before := data[:min(max(count-1, 0), int64(len(data)))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(line)+1)
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Slice:
		return "a list in [ ]"
	case reflect.String:
		return "a string"
	case reflect.Float64:
		return "a finite number"
	default:
		return "an object in { }"
	}
}

// excerpt returns the start of a value, fit for a one-line message.
func excerpt(value []byte) string {
	const limit = 24
	if len(value) > limit {
		return printable(string(value[:limit])) + "..."
	}
	return printable(string(value))
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}
