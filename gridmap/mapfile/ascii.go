package mapfile

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/draft"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

// parseASCII reads rows of characters. A space is floor, but blank lines and
// columns around the whole map are the file's layout and not part of it.
func parseASCII(text []byte) (*gridmap.Map, error) {
	var first, last int
	for number := range source.Lines(text) {
		last = number
		if first == 0 {
			first = number
		}
	}
	if last-first >= gridmap.MaxSide {
		return nil, fmt.Errorf("%d rows are too many: the limit is %d", last-first+1, gridmap.MaxSide)
	}
	var rows []string
	number := 0
	indent := len(text)
	width := 0
	for line := range strings.Lines(string(text)) {
		number++
		if number < first || number > last {
			continue
		}
		row := strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\u00a0", " ")
		rows = append(rows, row)
		if content := strings.TrimRightFunc(row, unicode.IsSpace); content != "" {
			indent = min(indent, len(content)-len(strings.TrimLeft(content, " \t")))
			width = max(width, len(content))
		}
	}
	if _, _, err := draft.Size(source.Number(width-indent), source.Number(len(rows))); err != nil {
		return nil, err
	}
	for i, row := range rows {
		if err := checkSymbols(row, indent); err != nil {
			return nil, fmt.Errorf("line %d, %w", first+i, err)
		}
	}
	for i, row := range rows {
		if len(row) < width {
			return nil, fmt.Errorf("line %d has %d cells but the longest has %d; make all rows one length", first+i, max(len(row)-indent, 0), width-indent)
		}
		rows[i] = row[indent:width]
	}
	if spacedOut(rows) {
		return nil, fmt.Errorf("line %d: every second column is blank, but a space is a floor cell; remove the spaces between cells", first)
	}
	return gridmap.FromRows(rows...)
}

// spacedOut spots rows such as "# . #", which would give a map full of holes.
func spacedOut(rows []string) bool {
	for _, row := range rows {
		for x := 1; x < len(row); x += 2 {
			if row[x] != ' ' {
				return false
			}
		}
	}
	return len(rows[0]) > 3
}

func checkSymbols(row string, indent int) error {
	row = strings.TrimRightFunc(row, unicode.IsSpace)
	for i := indent; i < len(row); i++ {
		if c := row[i]; c != '.' && c != '#' && c != ' ' && c != 'P' && c != 'Z' && (c < '0' || c > '9') {
			symbol, _ := utf8.DecodeRuneInString(row[i:])
			return fmt.Errorf("column %d: unknown cell %q; an ASCII map uses . # P Z and digits, and this is no Tiled, LDtk, Moving AI or ZP2 file", i+1, symbol)
		}
	}
	return nil
}
