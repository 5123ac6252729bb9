package job

import "unsafe"

// Extended is added to the Op of a job that not every Sorter need know:
//
//   - one with keys of the kind [Float16] or [BFloat16], or with [NaNFirst];
//   - [OpTopK] with segments;
//   - [OpPermWith].
//
// The sum is an unknown Op to [Job.Validate], so a Sorter that calls it refuses the job
// and cannot misread it. The calls of package lanesort then do the work on the CPU.
// A Sorter that knows them calls [Job.ValidateExtended], and reads [Op.Base].
const Extended Op = 0x40

// Base returns op without [Extended].
func (op Op) Base() Op { return op &^ Extended }

// NeedsExtended reports whether j's Op must have [Extended].
func (j *Job) NeedsExtended() bool {
	for i := range j.Keys {
		if j.Keys[i].Kind > Float {
			return true
		}
	}
	return j.Op.Base() == OpPermWith || j.Op.Base() == OpTopK && len(j.Layout.Segments) > 0
}

// MaxElementSize is the most bytes in an element of a [Comparison].
const MaxElementSize = 128

// A Comparison is what [OpPermWith] orders. In a Job its Elements are the one
// column of keys, its Size is K, and its WGSL is the bytes of Splitters.
type Comparison struct {
	Elements []byte // end to end, at any alignment
	Size     int    // of an element, from 1 to MaxElementSize
	// WGSL declares Element, and fn less(a: Element, b: Element) -> bool.
	WGSL string
}

// Len returns the number of elements.
func (c Comparison) Len() int { return len(c.Elements) / c.Size }

// Job returns the job that fills perm with the indices that sort each slice of l,
// which counts elements.
func (c Comparison) Job(l Layout, perm []uint32) Job {
	return Job{
		Op: Extended | OpPermWith, Keys: []Key{{Words: Words{U8: c.Elements}}}, Values: Words{U32: perm}, Layout: l,
		K: c.Size, Splitters: Words{U8: unsafe.Slice(unsafe.StringData(c.WGSL), len(c.WGSL))},
	}
}

// Comparison undoes [Comparison.Job], for a valid job.
func (j *Job) Comparison() Comparison {
	return Comparison{j.Keys[0].Words.U8, j.K, string(j.Splitters.U8)}
}

func (j *Job) validateComparison() error {
	switch {
	case len(j.Keys) != 1 || j.Keys[0].Words.Len() != len(j.Keys[0].Words.U8) || j.Splitters.Len() != len(j.Splitters.U8):
		return invalid("OpPermWith takes one column of bytes, and its WGSL as bytes")
	case j.Keys[0].Kind != Unsigned || j.Keys[0].Descending || j.Keys[0].NaNLast || j.Keys[0].SkipLow != 0 || j.Keys[0].SkipHigh != 0:
		return invalid("OpPermWith takes its order from its WGSL alone")
	case j.LowMemory || len(j.Offsets) > 0 || j.Values.Len() != len(j.Values.U32):
		return invalid("OpPermWith writes 32-bit indices, and takes neither LowMemory nor Offsets")
	case j.K < 1 || j.K > MaxElementSize:
		return invalid("elements of %d bytes, outside 1 to %d", j.K, MaxElementSize)
	}
	elements, perm := j.Keys[0].Words.U8, j.Values.U32
	if len(elements)%j.K != 0 || len(elements)/j.K != len(perm) {
		return invalid("room for %d indices, but %d bytes in elements of %d", len(perm), len(elements), j.K)
	}
	if Overlap(perm, elements) || Overlap(perm, j.Splitters.U8) || Overlap(perm, j.Layout.Segments) {
		return invalid("the indices overlap the elements, the WGSL or the offsets")
	}
	return j.Layout.Validate(len(perm))
}
