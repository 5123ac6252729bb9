package main

import (
	"fmt"
	"html"
	"strings"
)

const width = 880 // pixels

type point struct{ x, y float64 }

// A picture is an SVG file in the making.
type picture struct{ strings.Builder }

func (c *picture) begin(height float64, title, subtitle string) {
	fmt.Fprintf(c, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %.0f" font-family="sans-serif" font-size="13" fill="#222">`, width, height)
	fmt.Fprintf(c, "\n<rect width=\"%d\" height=\"%.0f\" fill=\"#fff\"/>\n", width, height)
	c.text(28, 24, `font-size="16" font-weight="bold"`, title)
	c.text(28, 43, `fill="#555"`, html.EscapeString(subtitle))
}

func (c *picture) end() string { return c.String() + "</svg>\n" }

func (c *picture) text(x, y float64, attributes, markup string) {
	fmt.Fprintf(c, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, attributes, markup)
}

func (c *picture) line(attributes string, pixels ...point) {
	fmt.Fprintf(c, `<polyline fill="none" %s points="`, attributes)
	for _, p := range pixels {
		fmt.Fprintf(c, "%.1f,%.1f ", p.x, p.y)
	}
	c.WriteString("\"/>\n")
}
