// Package source reads kernel files: their lines under all switches, and what
// they declare. It panics on a malformed file, which no input can cause.
package source

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/device"
)

// CommonParams is the file whose fields open every kernel's Params.
const CommonParams = "common_params.wgsl"

// A Line is a line of a kernel file, with the switches that it is under.
type Line struct {
	Text     string
	Origin   device.Origin
	Exported bool // it began with "export", which Text leaves out
	when     []condition
}

type condition struct {
	flag string
	on   bool
}

// Failf panics with a message that names the line.
func (l Line) Failf(format string, args ...any) {
	panic(fmt.Sprintf("%s:%d: %s", l.Origin.File, l.Origin.Line, fmt.Sprintf(format, args...)))
}

// Active reports whether a variant with those flags has the line.
func (l Line) Active(flags map[string]bool) bool {
	for _, c := range l.when {
		on, known := flags[c.flag]
		if !known {
			l.Failf("unknown flag %s", c.flag)
		}
		if on != c.on {
			return false
		}
	}
	return true
}

// Read returns the lines of a kernel, with all that it includes from lib, and then
// the entry point that every kernel shares.
func Read(files fs.FS, kernel string) []Line {
	r := reader{files, map[string][]condition{}}
	return slices.Concat(r.read(kernel+".wgsl", nil), r.read("lib/entry.wgsl", nil))
}

type reader struct {
	files    fs.FS
	included map[string][]condition // under what each file last was
}

func (r reader) read(file string, when []condition) (lines []Line) {
	if before, ok := r.included[file]; ok && len(before) <= len(when) && slices.Equal(before, when[:len(before)]) {
		return nil // every variant that comes here has it already
	}
	r.included[file] = when
	text, err := fs.ReadFile(r.files, file)
	if err != nil {
		panic(err)
	}
	var outer [][]condition // what held before each open #if
	for i, text := range slices.Collect(strings.Lines(string(text))) {
		line := Line{Text: strings.TrimRight(text, "\r\n"), Origin: device.Origin{File: path.Base(file), Line: i + 1}, when: when}
		directive, argument, _ := strings.Cut(strings.TrimSpace(text), " ")
		flag, negated := strings.CutPrefix(argument, "!")
		switch directive {
		case "#if":
			outer, when = append(outer, when), append(slices.Clip(when), condition{flag, !negated})
		case "#elif":
			when = append(otherwise(when), condition{flag, !negated})
		case "#else":
			when = otherwise(when)
		case "#endif":
			outer, when = outer[:len(outer)-1], outer[len(outer)-1]
		case "#include":
			lines = append(lines, r.read("lib/"+argument, when)...)
		case "export":
			line.Text, line.Exported = strings.Replace(line.Text, "export ", "", 1), true
			fallthrough
		default:
			lines = append(lines, line)
		}
		if line.Text == "struct Params {" {
			lines = append(lines, r.read("lib/"+CommonParams, when)...)
		}
	}
	return lines
}

// otherwise negates the last condition.
func otherwise(when []condition) []condition {
	when = slices.Clone(when)
	when[len(when)-1].on = !when[len(when)-1].on
	return when
}
