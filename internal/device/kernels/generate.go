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
// buffer. With subgroups every invocation does that, so the word must be atomic.
func (d *defines) proof(scope source.Scope) string {
	for _, buffer := range d.buffers {
		declared := scope[buffer.Name]
		if declared.Kind != source.ReadWrite {
			continue
		}
		if layout := scope.Layout(declared.Value, declared.Line); layout.Atomic {
			return "atomicOr(&" + declared.Name + layout.First + ", word)"
		} else if !d.flags["SUBGROUPS"] {
			return declared.Name + layout.First + " = word"
		}
	}
	panic(d.name + " writes no buffer or, with subgroups, none that begins with an atomic")
}

var (
	unrolledLoop    = regexp.MustCompile(`^(\s*)for \(var (\w+) = 0u; \w+ < (.+); \w+\+\+\) \{ // unroll$`)
	unrolledNetwork = regexp.MustCompile(`^(\s*)for \((\w+), (\w+)\) in sorting_network\((.+)\) \{ // unroll$`)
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
		for _, places := range sortingNetwork(scope.Number(m[4], head)) {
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

// sortingNetwork returns the comparators of Batcher's odd-even merge sort of n
// items: those of the next power of two that stay within n.
func sortingNetwork(n int) (comparators [][2]int) {
	for run := 1; run < n; run *= 2 {
		for distance := run; distance > 0; distance /= 2 {
			for i := range n - distance {
				j := i + distance
				// The first step joins the runs; later ones, odd blocks to the next.
				if i/(2*run) == j/(2*run) && (distance == run || i&distance != 0) {
					comparators = append(comparators, [2]int{i, j})
				}
			}
		}
	}
	return comparators
}
