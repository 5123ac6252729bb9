package wgsl

import "slices"

// argumentCounts are the least and most for each attribute that does not take exactly one.
var argumentCounts = map[string][2]int{
	"compute": {}, "vertex": {}, "fragment": {}, "must_use": {}, "invariant": {},
	"workgroup_size": {1, 3}, "interpolate": {1, 2}, "early_depth_test": {0, 1},
}

// allow refuses any attribute of d but these, each once.
func (d *decl) allow(names ...string) {
	for _, a := range d.attributes {
		if !slices.Contains(names, a.text) || d.attribute(a.text) != a {
			refuse(a.line, "@%s is not allowed here", a.text)
		}
		counts, listed := argumentCounts[a.text]
		if n := len(a.args); listed && (n < counts[0] || n > counts[1]) || !listed && n != 1 {
			refuse(a.line, "@%s cannot take %d arguments", a.text, n)
		}
	}
}

// attribute returns nil if d has none of that name.
func (d *decl) attribute(name string) *expr {
	if i := slices.IndexFunc(d.attributes, func(a *expr) bool { return a.text == name }); i >= 0 {
		return d.attributes[i]
	}
	return nil
}

// argument returns the one argument of an allowed attribute, or nil.
func (d *decl) argument(name string) *expr {
	if a := d.attribute(name); a != nil {
		return a.args[0]
	}
	return nil
}

// need returns the arguments of an attribute that d must have.
func (d *decl) need(name string) []*expr {
	a := d.attribute(name)
	if a == nil {
		refuse(d.line, "'%s' needs @%s", d.name, name)
	}
	return a.args
}
