package kernels

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/internal/device"
)

//go:embed wgsl/*.wgsl
var files embed.FS

// defines are what makes one variant of a kernel file differ from another.
type defines struct {
	files     fs.ReadFileFS
	header    []string
	constants map[string]int
	flags     map[string]bool
}

func newDefines() *defines {
	return &defines{files: files, constants: map[string]int{}, flags: map[string]bool{}}
}

// constant declares a u32 constant, which can also bound an unrolled loop.
func (d *defines) constant(name string, value int) {
	d.constants[name] = value
	d.header = append(d.header, fmt.Sprintf("const %s: u32 = %du;", name, value))
}

// flag sets a switch for #if.
func (d *defines) flag(name string, on bool) { d.flags[name] = on }

// wordsAlias names the type that holds that many words; with none, nothing.
func (d *defines) wordsAlias(name string, words int) {
	switch {
	case words == 1:
		d.header = append(d.header, fmt.Sprintf("alias %s = u32;", name))
	case words > 1:
		d.header = append(d.header, fmt.Sprintf("alias %s = vec%d<u32>;", name, words))
	}
}

type sourceLine struct {
	text   string
	origin device.Origin
}

// generate joins a kernel file under its constants. The file is WGSL but for:
//
//	#include name.wgsl
//	#if FLAG (or !FLAG), #else, #endif
//	for (var i = 0u; i < CONSTANT; i++) { // unroll
//
// It panics on a malformed file, which no input can cause.
func generate(file string, d *defines) *device.Shader {
	var lines []sourceLine
	for i, text := range d.header {
		lines = append(lines, sourceLine{text, device.Origin{File: "generated constants", Line: i + 1}})
	}
	lines = append(lines, d.unroll(d.preprocess(file))...)

	shader := &device.Shader{Name: strings.TrimSuffix(file, ".wgsl")}
	var source strings.Builder
	for _, line := range lines {
		source.WriteString(line.text)
		source.WriteByte('\n')
		shader.Origins = append(shader.Origins, line.origin)
	}
	shader.Source = source.String()
	for _, match := range storageBinding.FindAllStringSubmatch(shader.Source, -1) {
		access := device.Read
		if match[2] == "read_write" {
			access = device.ReadWrite
		}
		shader.Bindings[match[1][0]-'1'] = access
	}
	return shader
}

var (
	storageBinding = regexp.MustCompile(`@binding\(([1-8])\) var<storage, (read|read_write)>`)
	unrolledLoop   = regexp.MustCompile(`^(\s*)for \(var (\w+) = 0u; \w+ < (\w+); \w+\+\+\) \{ // unroll$`)
)

// preprocess resolves a file's includes and switches.
func (d *defines) preprocess(file string) []sourceLine {
	text, err := d.files.ReadFile("wgsl/" + file)
	if err != nil {
		panic(err)
	}
	var (
		lines  []sourceLine
		taken  []bool // one for each open #if
		closed int    // how many of those are false
		number int
	)
	push := func(on bool) {
		taken = append(taken, on)
		if !on {
			closed++
		}
	}
	pop := func() bool {
		on := taken[len(taken)-1]
		taken = taken[:len(taken)-1]
		if !on {
			closed--
		}
		return on
	}
	for line := range strings.Lines(string(text)) {
		number++
		line = strings.TrimRight(line, "\r\n")
		origin := device.Origin{File: file, Line: number}
		directive, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case directive == "#if":
			name, negated := strings.CutPrefix(argument, "!")
			on, known := d.flags[name]
			if !known && closed == 0 {
				panic(fmt.Sprintf("%s:%d: unknown flag %s", file, number, name))
			}
			push(on != negated)
		case directive == "#else":
			push(!pop())
		case directive == "#endif":
			pop()
		case closed > 0:
		case directive == "#include":
			lines = append(lines, d.preprocess(argument)...)
		default:
			lines = append(lines, sourceLine{line, origin})
		}
	}
	return lines
}

// unroll repeats the body of each marked loop, which ends at the first brace as
// far indented as the loop. Constant indices keep a thread's keys in registers.
func (d *defines) unroll(lines []sourceLine) []sourceLine {
	var out []sourceLine
	for i := 0; i < len(lines); i++ {
		head := lines[i]
		var match []string
		if strings.HasSuffix(head.text, "// unroll") {
			match = unrolledLoop.FindStringSubmatch(head.text)
		}
		if match == nil {
			out = append(out, head)
			continue
		}
		indent, counter := match[1], match[2]
		start := i + 1
		for lines[i].text != indent+"}" {
			i++
		}
		body := d.unroll(lines[start : i+1])
		for step := range d.bound(match[3], head.origin) {
			out = append(out, sourceLine{fmt.Sprintf("%s{ let %s = %du;", indent, counter, step), head.origin})
			out = append(out, body...)
		}
	}
	return out
}

func (d *defines) bound(name string, at device.Origin) int {
	if value, ok := d.constants[name]; ok {
		return value
	}
	value, err := strconv.Atoi(strings.TrimSuffix(name, "u"))
	if err != nil {
		panic(fmt.Sprintf("%s:%d: %s cannot bound an unrolled loop", at.File, at.Line, name))
	}
	return value
}
