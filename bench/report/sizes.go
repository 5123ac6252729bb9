package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/measure"
)

// A series is our line for one place, or its peer's, which is dashed.
type series struct {
	label, colour string
	place         measure.Place
	peer          bool
	points        []point // in powers of ten: keys, and keys per second
}

// The colours are Okabe and Ito's, which colour-blind readers can tell apart.
func collect(results []measure.Result) []series {
	all := []series{
		{label: "lanesort, data on the GPU", colour: "#0072b2", place: measure.OnDevice},
		{label: "CUB, data on the GPU", colour: "#0072b2", place: measure.OnDevice, peer: true},
		{label: "lanesort, to the GPU and back", colour: "#d55e00", place: measure.GPU},
		{label: "CUB, from pinned memory", colour: "#d55e00", place: measure.GPU, peer: true},
		{label: "lanesort, all cores", colour: "#009e73", place: measure.CPU},
		{label: "lanesort, one core", colour: "#555555", place: measure.OneCore},
		{label: "slices.Sort", colour: "#555555", place: measure.OneCore, peer: true},
	}
	for i := range all {
		s := &all[i]
		for _, r := range results {
			seconds := r.Seconds
			if s.peer {
				seconds = r.PeerSeconds
			}
			if n := float64(r.Row.N()); r.Row.Place == s.place && seconds != 0 {
				s.points = append(s.points, point{math.Log10(n), math.Log10(n / seconds)})
			}
		}
		slices.SortFunc(s.points, func(a, b point) int { return cmp.Compare(a.x, b.x) })
	}
	return slices.DeleteFunc(all, func(s series) bool { return len(s.points) == 0 })
}

// The picture and its plotting area, in pixels.
const (
	height              = 480
	areaLeft, areaRight = 64, 620
	areaTop, areaBottom = 64, 428
	labelHeight         = 17
)

// A canvas maps whole decades onto the plotting area.
type canvas struct {
	picture
	low, high point
}

func newCanvas(all []series) *canvas {
	c := &canvas{low: point{math.Inf(1), math.Inf(1)}}
	for _, s := range all {
		for _, p := range s.points {
			c.low = point{min(c.low.x, math.Floor(p.x+1e-9)), min(c.low.y, math.Floor(p.y))}
			c.high = point{max(c.high.x, math.Ceil(p.x-1e-9), c.low.x+1), max(c.high.y, math.Floor(p.y)+1)}
		}
	}
	return c
}

func (c *canvas) pixel(p point) point {
	return point{
		areaLeft + (p.x-c.low.x)/(c.high.x-c.low.x)*(areaRight-areaLeft),
		areaBottom - (p.y-c.low.y)/(c.high.y-c.low.y)*(areaBottom-areaTop),
	}
}

func (c *canvas) grid() {
	power := func(exponent float64) string {
		return fmt.Sprintf(`10<tspan dy="-5" font-size="10">%.0f</tspan>`, exponent)
	}
	for decade := c.low; decade.x <= c.high.x; decade.x++ {
		x := c.pixel(decade).x
		c.line(`stroke="#e4e4e4"`, point{x, areaTop}, point{x, areaBottom})
		c.text(x-10, areaBottom+20, "", power(decade.x))
	}
	for decade := c.low; decade.y <= c.high.y; decade.y++ {
		y := c.pixel(decade).y
		c.line(`stroke="#e4e4e4"`, point{areaLeft, y}, point{areaRight, y})
		c.text(areaLeft-36, y+5, "", power(decade.y))
	}
	c.text((areaLeft+areaRight)/2, height-10, `text-anchor="middle"`, "keys")
}

// draw labels each line at the right edge, level with its end if there is room.
func (c *canvas) draw(all []series) {
	end := func(s series) float64 { return c.pixel(s.points[len(s.points)-1]).y }
	slices.SortStableFunc(all, func(a, b series) int { return cmp.Compare(end(a), end(b)) })
	var y float64
	for _, s := range all {
		style := fmt.Sprintf(`stroke="%s" stroke-width="2.5" stroke-linejoin="round"`, s.colour)
		if s.peer {
			style = fmt.Sprintf(`stroke="%s" stroke-width="1.5" stroke-dasharray="5 4"`, s.colour)
		}
		var pixels []point
		for _, p := range s.points {
			pixels = append(pixels, c.pixel(p))
		}
		c.line(style, pixels...)
		y = max(y+labelHeight, end(s))
		c.line(style, point{areaRight + 12, y}, point{areaRight + 35, y})
		c.text(areaRight+40, y+4, fmt.Sprintf(`fill="%s"`, s.colour), s.label)
	}
}

// sizesPlot draws keys per second against keys, as SVG.
func sizesPlot(results []measure.Result) string {
	all := collect(results)
	c := newCanvas(all)
	row := results[0].Row
	c.begin(height, fmt.Sprintf("Keys sorted per second: %s, %s", row.Type, row.Distribution), devices(results))
	c.grid()
	c.draw(all)
	return c.end()
}
