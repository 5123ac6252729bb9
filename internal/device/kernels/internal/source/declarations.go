package source

import (
	"regexp"
	"slices"
	"strings"
)

// A Declaration is a name at module scope, or a field of a struct.
type Declaration struct {
	Line
	Kind    Kind
	Name    string
	Value   string // a constant's expression, or else the type
	Comment string
	Fields  []Declaration
}

// Kind is how a Declaration begins.
type Kind string

// The kinds that the host needs to know of.
const (
	Const     Kind = "const"
	Alias     Kind = "alias"
	Struct    Kind = "struct"
	Workgroup Kind = "var<workgroup>"
	ReadOnly  Kind = "var<storage, read>"
	ReadWrite Kind = "var<storage, read_write>"
)

// IsBuffer reports whether d needs a binding.
func (d Declaration) IsBuffer() bool { return d.Kind == ReadOnly || d.Kind == ReadWrite }

var (
	declaration = regexp.MustCompile(`^(const|alias|struct|var<(?:workgroup|storage, \w+)>) (\w+)(?:(?:: \w+)? =|:)? (?:\{|(.*?);)\s*(?:// (.*))?$`)
	field       = regexp.MustCompile(`^\s+(\w+): (.*?),\s*(?:// (.*))?$`)
)

// Declarations finds what lines declare, each on a line of its own.
func Declarations(lines []Line) (found []Declaration) {
	inStruct := false
	for _, line := range lines {
		switch text := line.Text; {
		case text == "}":
			inStruct = false
		case inStruct:
			if m := field.FindStringSubmatch(text); m != nil {
				parent := &found[len(found)-1]
				parent.Fields = append(parent.Fields, Declaration{Line: line, Name: m[1], Value: m[2], Comment: m[3]})
			} else if code, _, _ := strings.Cut(text, "//"); strings.TrimSpace(code) != "" {
				line.Failf("want one field, and a comma after it")
			}
		default:
			if m := declaration.FindStringSubmatch(text); m != nil {
				found = append(found, Declaration{Line: line, Kind: Kind(m[1]), Name: m[2], Value: m[3], Comment: m[4]})
				inStruct = Kind(m[1]) == Struct
			} else if strings.HasPrefix(text, "var<workgroup") || strings.HasPrefix(text, "var<storage") {
				line.Failf("want one declaration")
			}
		}
	}
	return found
}

// Buffers returns the buffers that any variant has. The i-th is at @binding(i+1).
func Buffers(declarations []Declaration) (buffers []Declaration) {
	for _, d := range declarations {
		if d.IsBuffer() && Index(buffers, d.Name) < 0 {
			buffers = append(buffers, d)
		}
	}
	return buffers
}

// Index returns the place of the first declaration of that name, or -1.
func Index(declarations []Declaration, name string) int {
	return slices.IndexFunc(declarations, func(d Declaration) bool { return d.Name == name })
}
