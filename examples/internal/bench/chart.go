//go:build linux

package bench

import (
	"bytes"
	"fmt"
	"html"
)

// chart is groups of bars of CPU per player and tick.
type chart struct {
	titles []string
	groups [][]series
}

func (c *chart) add(title string, results []series) {
	c.titles, c.groups = append(c.titles, title), append(c.groups, results)
}

func (c *chart) svg() []byte {
	const width, left, longestBar, line = 640, 110, 400.0, 26
	most := 0.0
	for _, group := range c.groups {
		for _, s := range group {
			most = max(most, s.median(cpu))
		}
	}
	var body bytes.Buffer
	y := line
	text := func(x float64, weight, words string) {
		fmt.Fprintf(&body, "<text x=\"%.0f\" y=\"%d\" font-weight=\"%s\">%s</text>\n", x, y, weight, html.EscapeString(words))
	}
	text(12, "normal", "Server CPU in µs per player and tick: median (lowest–highest). Less is better.")
	for i, group := range c.groups {
		y += line + 8
		text(12, "bold", c.titles[i])
		for _, s := range group {
			y += line
			length, colour := longestBar*s.median(cpu)/most, "#1f77b4"
			if s.name == "Colyseus" || s.name == "floor" {
				colour = "#999"
			}
			text(24, "normal", s.name)
			fmt.Fprintf(&body, "<rect x=\"%d\" y=\"%d\" width=\"%.0f\" height=\"18\" fill=\"%s\"/>\n", left, y-14, length, colour)
			text(left+length+8, "normal", s.cell(cpu))
		}
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="#fff"/>
%s</svg>
`, width, y+line/2+4, body.Bytes())
}
