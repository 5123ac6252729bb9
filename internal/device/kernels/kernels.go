// Package kernels holds the WGSL kernels and generates their variants.
//
// A kernel is a file wgsl/NAME.wgsl, with a struct Params and a function
// run(group, thread), and a Go type of the same name whose define method chooses
// its constants. Shared code is in wgsl/lib. The files are WGSL but for:
//
//	#include name.wgsl               from wgsl/lib, unless it is there already
//	#if FLAG (or !FLAG), #elif FLAG, #else, #endif
//	for (var i = 0u; i < CONSTANT; i++) { // unroll
//	for (i, j) in sorting_network(CONSTANT) { // unroll      or merging_network, or stable_network
//	var<storage, read> name: Type;   with no @binding, which the generator assigns
//	export                           before a const, a struct or a field that the host needs
//
// For FXC's sake a function has one return if a barrier depends on its result, none
// returns an array, and a long workgroup array has one dimension. For naga 0.19's, only an
// array in a var is indexed by anything but a literal.
//
// The files are the one declaration of all that host and shader share. From them
// go generate writes seam.go: each kernel's Args, and what is exported.
package kernels

import (
	"sync"

	"github.com/lanesort/lanesort/internal/device"
)

//go:generate go run ./internal/seam

// A Variant is a kernel with its constants chosen. Variants are comparable, so
// they can key a cache of compiled kernels.
type Variant interface {
	name() string
	define(d *defines)
}

// A Buffer is the number that a plan gives one of its buffers. Zero is none.
type Buffer int

// Bindings hold the buffer for @binding(i+1) at i.
type Bindings [device.MaxBindings]Buffer

// A Launch is a kernel with its arguments, but for those of common_params.wgsl.
type Launch struct {
	Kernel   Variant
	Params   device.Params
	Bindings Bindings
}

func flagWord(on bool) uint32 {
	if on {
		return 1
	}
	return 0
}

// Needs are what a variant asks of a device and of a plan.
type Needs struct {
	Name          string
	WorkgroupSize int
	// WorkgroupBytes is the workgroup memory that the source declares. Not every
	// runtime checks that limit, so the planner must.
	WorkgroupBytes int
	Buffers        [device.MaxBindings]string // the names of those that this variant binds
}

var knownNeeds sync.Map // of *Needs, by Variant

// NeedsOf reads a variant's declarations, without generating it. The result is shared.
func NeedsOf(v Variant) *Needs {
	needs, ok := knownNeeds.Load(v)
	if !ok {
		needs, _ = knownNeeds.LoadOrStore(v, definesOf(v).needs())
	}
	return needs.(*Needs)
}

// WorkgroupBytes returns the workgroup memory that a variant declares.
func WorkgroupBytes(v Variant) int { return NeedsOf(v).WorkgroupBytes }

// Shader generates a variant's source.
func Shader(v Variant) *device.Shader { return definesOf(v).generate() }
