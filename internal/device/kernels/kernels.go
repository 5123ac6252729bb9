// Package kernels holds the WGSL kernels and generates their variants.
package kernels

import "github.com/lanesort/lanesort/internal/device"

// A Variant is a kernel with its constants chosen. Variants are comparable, so
// they can key a cache of compiled kernels.
type Variant interface {
	// Shader generates the variant's source.
	Shader() *device.Shader
	// WorkgroupBytes is exactly the workgroup memory that the source declares.
	// No runtime checks that limit, so this is the only guard.
	WorkgroupBytes() int
}

const wordBytes = 4

// workgroupBytes is the memory of variables of that many words each. WebGPU
// counts every variable as a multiple of 16 bytes.
func workgroupBytes(variables ...int) int {
	total := 0
	for _, words := range variables {
		total += (words*wordBytes + 15) &^ 15
	}
	return total
}

// KeyFormat is what key.wgsl needs to know when it is generated. The rest of an
// order travels in the parameters, so it costs no compilation.
type KeyFormat struct {
	Words int // 1 or 2
	Float bool
}

func (f KeyFormat) define(d *defines) {
	d.wordsAlias("Key", f.Words)
	d.constant("KEY_WORDS", f.Words)
	d.flag("WIDE_KEYS", f.Words == 2)
	d.flag("FLOAT_KEYS", f.Float)
}
