// Package charset turns the bytes of a map file into text.
package charset

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const byteOrderMark = "\ufeff"

// ToUTF8 returns a file as UTF-8 with no byte order mark. Stored maps must keep
// opening, so no case may go; nor is any to be added.
func ToUTF8(file []byte) ([]byte, error) {
	startsWith := func(mark string) bool { return bytes.HasPrefix(file, []byte(mark)) }
	var from encoding.Encoding
	switch {
	case startsWith("\xff\xfe\x00\x00"), startsWith("\x00\x00\xfe\xff"):
		from = utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case startsWith("\xff\xfe"), bytes.IndexByte(file, 0) == 1: // every format starts with an ASCII character
		from = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case startsWith("\xfe\xff"), startsWith("\x00"):
		from = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case utf8.Valid(file):
		return bytes.TrimLeft(file, byteOrderMark), nil
	case startsWith(byteOrderMark):
		from = unicode.UTF8
	default:
		from = charmap.Windows1252
	}
	text, err := from.NewDecoder().Bytes(file)
	// Half a character at the end is a line end that a tool added to a wide file.
	text = bytes.TrimSuffix(text, []byte(string(utf8.RuneError)))
	return bytes.TrimLeft(text, byteOrderMark), err
}
