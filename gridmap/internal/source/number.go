package source

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
)

// Number is a finite number in JSON or in an XML attribute, quoted or not.
type Number float64

// ValueError reports a value of the wrong kind.
type ValueError struct{ Value, Want string }

func (e *ValueError) Error() string { return fmt.Sprintf("%q is not %s", Excerpt(e.Value), e.Want) }

// UnmarshalText parses the number. No text is zero, as in Tiled.
func (n *Number) UnmarshalText(text []byte) error {
	text = bytes.TrimSpace(text)
	if len(text) == 0 {
		*n = 0
		return nil
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return &ValueError{string(text), "a number"}
	}
	*n = Number(value)
	return nil
}

// UnmarshalJSON parses the number and ignores null.
func (n *Number) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	return n.UnmarshalText(bytes.Trim(text, `"`))
}

// Int returns n if it is a whole number from lo to hi. What names it in the error.
func (n Number) Int(what string, lo, hi int) (int, error) {
	value := float64(n)
	if value != math.Floor(value) {
		return 0, fmt.Errorf("%s is %v; it must be a whole number", what, value)
	}
	if value < float64(lo) || value > float64(hi) {
		return 0, fmt.Errorf("%s is %.12g; it must be from %d to %d", what, value, lo, hi)
	}
	return int(value), nil
}

// Uint32 parses a cell's value, which may be spelled 5, 5.0 or "5".
func Uint32(text []byte) (uint32, error) {
	var value uint32
	plain := len(text) > 0 && len(text) < 10
	for i := 0; plain && i < len(text); i++ {
		digit := text[i] - '0'
		value = value*10 + uint32(digit)
		plain = digit <= 9
	}
	if plain {
		return value, nil
	}
	// Some exporters write a flipped tile as a negative 32-bit number.
	wide, err := strconv.ParseFloat(string(bytes.Trim(text, `"`)), 64)
	if err != nil || wide != math.Floor(wide) || wide < math.MinInt32 || wide > math.MaxUint32 {
		return 0, &ValueError{string(text), "a whole number of 32 bits"}
	}
	return uint32(int64(wide)), nil
}

// EachValue visits the cells of a grid, given as numbers with commas or space
// between them. It fails unless there are exactly width*height.
func EachValue(list []byte, width, height int, visit func(x, y int, value uint32)) error {
	var x, y, count int
	for i := 0; i < len(list); i++ {
		start := i
		for i < len(list) && list[i] > ' ' && list[i] != ',' {
			i++
		}
		if i == start {
			continue
		}
		count++
		if count > width*height {
			continue
		}
		value, err := Uint32(list[start:i])
		if err != nil {
			return fmt.Errorf("cell (%d,%d): %w", x, y, err)
		}
		if value != 0 {
			visit(x, y, value)
		}
		x++
		if x == width {
			x = 0
			y++
		}
	}
	return CheckCount(count, width, height)
}

// CheckCount fails unless count cells fill the grid.
func CheckCount(count, width, height int) error {
	if count != width*height {
		return fmt.Errorf("it has %d cells, but its size of %dx%d needs %d; save the map again in its editor", count, width, height, width*height)
	}
	return nil
}
