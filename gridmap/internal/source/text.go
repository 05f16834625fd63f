package source

import (
	"bytes"
	"errors"
	"iter"
	"strings"

	"github.com/gridtick/gridtick/gridmap/internal/charset"
)

// plainText returns a file as UTF-8 with "\n" line ends.
func plainText(file []byte) ([]byte, error) {
	text, err := charset.ToUTF8(file)
	if err != nil {
		return nil, err
	}
	text = bytes.TrimRight(text, "\x00\x1a") // padding, and the end-of-file mark of DOS tools
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("this is a binary file, not a map; if it is an archive, unpack it first")
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = unixLineEnds(text)
	}
	return text, nil
}

// unixLineEnds rewrites text in place. It takes "\r\r\n", which is what a
// second conversion to Windows line ends leaves, as one line end.
func unixLineEnds(text []byte) []byte {
	out := text[:0]
	returns := 0
	for _, c := range text {
		if c == '\r' {
			returns++
			continue
		}
		for ; returns > 0 && c != '\n'; returns-- {
			out = append(out, '\n')
		}
		out = append(out, c)
		returns = 0
	}
	return out
}

// Lines yields each line that is not blank, without the space around it, and
// its number counted from 1.
func Lines(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		number := 0
		for line := range bytes.Lines(text) {
			number++
			line = bytes.TrimSpace(line)
			if len(line) > 0 && !yield(number, line) {
				return
			}
		}
	}
}

// Excerpt shortens a piece of a file for an error message.
func Excerpt[T string | []byte](text T) string {
	const limit = 40
	if len(text) <= limit {
		return string(text)
	}
	return strings.ToValidUTF8(string(text[:limit]), "") + "..."
}
