package workers

import (
	"runtime"
	"strings"
	"sync"
	"unsafe"
	"weak"
)

// labelled maps the first byte of each label to a weak pointer to its Pool.
var labelled sync.Map

// Label returns a copy of text, which is not empty, by whose address [Labelled] finds p.
// A Sorter gives it as its Info's Device, the one thing that passes unchanged
// through any Sorter that wraps it.
func (p *Pool) Label(text string) string {
	label := strings.Clone(text)
	labelled.Store(unsafe.StringData(label), weak.Make(p))
	runtime.AddCleanup(p, func(first *byte) { labelled.Delete(first) }, unsafe.StringData(label))
	return label
}

// Labelled returns the Pool that made label, or else [Default].
func Labelled(label string) *Pool {
	if found, ok := labelled.Load(unsafe.StringData(label)); ok {
		if p := found.(weak.Pointer[Pool]).Value(); p != nil {
			return p
		}
	}
	return Default()
}
