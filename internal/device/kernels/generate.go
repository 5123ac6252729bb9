package kernels

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels/internal/source"
)

// generate joins the variant's lines under its constants.
func (d *defines) generate() *device.Shader {
	shader, scope := &device.Shader{Name: d.name}, d.scope()
	var lines []source.Line
	generated := func(format string, args ...any) {
		lines = append(lines, source.Line{Text: fmt.Sprintf(format, args...), Origin: device.Origin{File: "generated", Line: len(lines) + 1}})
	}
	for _, declared := range d.header {
		if declared.Kind == source.Const {
			generated("const %s: u32 = %s;", declared.Name, declared.Value)
		} else {
			generated("alias %s = %s;", declared.Name, declared.Value)
		}
	}
	for line := range strings.Lines(d.foreign) {
		generated("%s", strings.TrimSuffix(line, "\n"))
	}
	generated("fn leave_proof(word: u32) { %s; }", d.proof(scope))

	bindings := map[device.Origin]string{}
	for i, buffer := range d.buffers {
		if declared := scope[buffer.Name]; declared.IsBuffer() {
			bindings[declared.Origin] = fmt.Sprintf("@group(0) @binding(%d) ", i+1)
			shader.Bindings[i] = map[source.Kind]device.Access{source.ReadOnly: device.Read, source.ReadWrite: device.ReadWrite}[declared.Kind]
		}
	}
	for _, line := range d.lines {
		if line.Active(d.flags) {
			line.Text = bindings[line.Origin] + line.Text
			lines = append(lines, line)
		}
	}

	var text strings.Builder
	for _, line := range unroll(lines, scope) {
		text.WriteString(line.Text)
		text.WriteByte('\n')
		shader.Origins = append(shader.Origins, line.Origin)
	}
	shader.Source = text.String()
	return shader
}

// proof returns the statement by which entry.wgsl marks the first word of a
// buffer.
func (d *defines) proof(scope source.Scope) string {
	for _, buffer := range d.buffers {
		declared := scope[buffer.Name]
		if declared.Kind != source.ReadWrite {
			continue
		}
		layout := scope.Layout(declared.Value, declared.Line)
		if layout.Atomic {
			return "atomicOr(&" + declared.Name + layout.First + ", word)"
		}
		return declared.Name + layout.First + " = word"
	}
	panic(d.name + " writes no buffer")
}

var (
	unrolledLoop    = regexp.MustCompile(`^(\s*)for \(var (\w+) = 0u; \w+ < (.+); \w+\+\+\) \{ // unroll$`)
	unrolledNetwork = regexp.MustCompile(`^(\s*)for \((\w+), (\w+)\) in (sorting|merging|stable)_network\((.+)\) \{ // unroll$`)
)

// unroll repeats the body of each marked loop, which ends at the first brace as
// far indented as the loop. Constant indices keep a thread's keys in registers.
func unroll(lines []source.Line, scope source.Scope) (out []source.Line) {
	for i := 0; i < len(lines); i++ {
		head := lines[i]
		if !strings.HasSuffix(head.Text, "{ // unroll") {
			out = append(out, head)
			continue
		}
		indent, openings := steps(head, scope)
		length := slices.IndexFunc(lines[i:], func(line source.Line) bool { return line.Text == indent+"}" })
		body := unroll(lines[i+1:i+1+length], scope)
		for _, opening := range openings {
			head.Text = indent + opening
			out = append(append(out, head), body...)
		}
		i += length
	}
	return out
}

// steps returns the line that opens each step of a marked loop.
func steps(head source.Line, scope source.Scope) (indent string, openings []string) {
	if m := unrolledNetwork.FindStringSubmatch(head.Text); m != nil {
		for _, places := range networks[m[4]](scope.Number(m[5], head)) {
			openings = append(openings, fmt.Sprintf("{ let %s = %du; let %s = %du;", m[2], places[0], m[3], places[1]))
		}
		return m[1], openings
	}
	m := unrolledLoop.FindStringSubmatch(head.Text)
	if m == nil {
		head.Failf("this loop cannot be unrolled")
	}
	for step := range scope.Number(m[3], head) {
		openings = append(openings, fmt.Sprintf("{ let %s = %du;", m[2], step))
	}
	return m[1], openings
}
