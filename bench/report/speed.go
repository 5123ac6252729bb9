package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/measure"
)

// The strips of speedPlot, in pixels.
const (
	stripLeft, stripRight = 200, 640
	stripsTop             = 72
	stripHeight           = 38
	headingHeight         = 30
	meanColumn            = 690
	worstColumn           = 705
)

var headings = map[string]string{measure.Skewed: "Real and skewed keys", measure.Even: "Uniform keys", measure.Presorted: "Presorted keys"}

// speedPlot draws a strip for each group of results, with a dot at each one's
// speed on a log scale, and a bar at their mean.
func speedPlot(results []measure.Result) string {
	summaries := measure.Summarize(results)
	least, most := 0.5, 2.0
	var classes, sizes []string
	for _, r := range results {
		if group, ok := r.Group(); ok {
			least, most = min(least, r.Speed()), max(most, r.Speed())
			classes, sizes = append(classes, group.Class), append(sizes, measure.FormatCount(r.Row.N()))
		}
	}
	classes, sizes = slices.Compact(slices.Sorted(slices.Values(classes))), slices.Compact(slices.Sorted(slices.Values(sizes)))
	least, most = math.Exp2(math.Floor(math.Log2(least))), math.Exp2(math.Ceil(math.Log2(most)))
	x := func(speed float64) float64 {
		return stripLeft + math.Log(speed/least)/math.Log(most/least)*(stripRight-stripLeft)
	}
	bottom := float64(stripsTop + len(classes)*headingHeight + len(summaries)*stripHeight)

	var c picture
	c.begin(bottom+52, "Speed beside "+results[0].Peer+", with the data on the GPU",
		fmt.Sprintf("%s, %s keys. A dot is one set of keys, and a bar their geometric mean.", devices(results), strings.Join(sizes, " and ")))
	for speed := least; speed <= most; speed *= 2 {
		c.line(`stroke="#e4e4e4"`, point{x(speed), stripsTop}, point{x(speed), bottom})
		c.text(x(speed), bottom+18, `text-anchor="middle"`, fmt.Sprintf("%gx", speed))
	}
	c.line(`stroke="#555" stroke-dasharray="5 4"`, point{x(1), stripsTop}, point{x(1), bottom})
	c.text(x(1)-8, bottom+38, `text-anchor="end" fill="#555"`, "← CUB is faster")
	c.text(x(1)+8, bottom+38, `fill="#555"`, "lanesort is faster →")

	y := float64(stripsTop)
	for i, s := range summaries {
		if i == 0 || s.Class != summaries[i-1].Class {
			y += headingHeight
			c.text(28, y-8, `font-weight="bold"`, headings[s.Class])
			c.text(meanColumn, y-8, `text-anchor="end" fill="#555"`, "mean")
			c.text(worstColumn, y-8, `fill="#555"`, "worst")
		}
		c.strip(s, results, x, y+stripHeight/2)
		y += stripHeight
	}
	return c.end()
}

func (c *picture) strip(s measure.Summary, results []measure.Result, x func(speed float64) float64, y float64) {
	c.text(28, y+4, "", s.Shape)
	for i, r := range results {
		if group, ok := r.Group(); ok && group == s.Group {
			apart := float64(i*3%7-3) * 3 // so that dots of one speed all show
			fmt.Fprintf(c, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"#0072b2\" fill-opacity=\"0.55\"/>\n", x(r.Speed()), y+apart)
		}
	}
	c.line(`stroke="#d55e00" stroke-width="3"`, point{x(s.Mean), y - 15}, point{x(s.Mean), y + 15})
	c.text(meanColumn, y+4, `text-anchor="end" font-weight="bold" fill="#d55e00"`, fmt.Sprintf("%.2fx", s.Mean))
	c.text(worstColumn, y+4, `font-weight="bold"`, fmt.Sprintf("%.2fx", s.Worst.Speed()))
	if worst := s.Worst.Row; s.Class == measure.Skewed {
		c.text(worstColumn+46, y+4, `fill="#555"`, fmt.Sprintf("%s %s", worst.Type, worst.Distribution))
	}
}
