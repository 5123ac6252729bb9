package device

import "regexp"

// A Shader is a WGSL module whose entry point is "main". All its bindings are
// in group 0: Params at binding 0, then the storage buffers. The entry point
// need not use every one.
type Shader struct {
	Name     string
	Source   string
	Origins  []Origin            // Origins[i] is where line i+1 of Source was written; may be nil
	Bindings [MaxBindings]Access // Bindings[i] describes @binding(i+1)
}

// An Origin is a line of a kernel file.
type Origin struct {
	File string
	Line int
}

// Access says what a kernel may do to a storage buffer.
type Access uint8

// The WGSL access modes. What a Step holds for an Unbound binding is ignored.
const (
	Unbound Access = iota
	Read
	ReadWrite
)

var subgroupUse = regexp.MustCompile(`@builtin\(subgroup_|\bsubgroup[A-Z]\w*\(`)

// Standard returns the source as a browser takes it: with the directive for
// subgroups, if it uses them. Source leaves that out, since wgpu refuses it.
func (s *Shader) Standard() string {
	if subgroupUse.MatchString(s.Source) {
		return "enable subgroups;\n" + s.Source
	}
	return s.Source
}
