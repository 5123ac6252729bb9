package kernels

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels/internal/source"
)

//go:embed wgsl
var embedded embed.FS

// Files are the kernel files, with the shared code under lib.
var Files, _ = fs.Sub(embedded, "wgsl")

// A kernelFile is a kernel under all its switches.
type kernelFile struct {
	name                  string
	lines                 []source.Line
	declarations, buffers []source.Declaration
}

func readKernel(files fs.FS, name string) *kernelFile {
	lines := source.Read(files, name)
	declarations := source.Declarations(lines)
	return &kernelFile{name, lines, declarations, source.Buffers(declarations)}
}

// kernelFiles reads each kernel when it is first wanted.
var kernelFiles = func() map[string]func() *kernelFile {
	readers := map[string]func() *kernelFile{}
	files, _ := fs.Glob(Files, "*.wgsl")
	for _, file := range files {
		name := strings.TrimSuffix(file, path.Ext(file))
		readers[name] = sync.OnceValue(func() *kernelFile { return readKernel(Files, name) })
	}
	return readers
}()

// defines are what makes one variant of a kernel file differ from another.
type defines struct {
	*kernelFile
	header  []source.Declaration
	flags   map[string]bool
	foreign string // functions from outside the kernel files
}

func definesOf(v Variant) *defines {
	d := &defines{kernelFile: kernelFiles[v.name()](), flags: map[string]bool{"SUBGROUPS": false}}
	v.define(d)
	return d
}

// workgroup sets WORKGROUP_SIZE, which every kernel must.
func (d *defines) workgroup(size int) { d.constant("WORKGROUP_SIZE", size) }

// subgroups says which widths of subgroup a kernel serves; with zeros, that it uses none.
func (d *defines) subgroups(narrowest, widest int) {
	d.flag("SUBGROUPS", widest > 0)
	d.constant("SUBGROUP_MIN", narrowest)
	d.constant("SUBGROUP_MAX", widest)
}

// constant declares a u32 constant, which can also bound an unrolled loop.
func (d *defines) constant(name string, value int) {
	d.header = append(d.header, source.Declaration{Kind: source.Const, Name: name, Value: strconv.Itoa(value) + "u"})
}

// flag sets a switch for #if.
func (d *defines) flag(name string, on bool) { d.flags[name] = on }

// wordsAlias names the type that holds that many words; with none, nothing.
func (d *defines) wordsAlias(name string, words int) {
	switch {
	case words == 1:
		d.header = append(d.header, source.Declaration{Kind: source.Alias, Name: name, Value: "u32"})
	case words > 1:
		d.header = append(d.header, source.Declaration{Kind: source.Alias, Name: name, Value: fmt.Sprintf("vec%d<u32>", words)})
	}
}

// scope returns what the variant declares.
func (d *defines) scope() source.Scope {
	scope := source.Scope{}
	for _, declared := range d.header {
		scope[declared.Name] = declared
	}
	for _, declared := range d.declarations {
		if declared.Active(d.flags) {
			scope[declared.Name] = declared
		}
	}
	return scope
}

func (d *defines) needs() *Needs {
	scope := d.scope()
	needs := &Needs{Name: d.name, WorkgroupSize: scope.Number("WORKGROUP_SIZE", source.Line{Origin: device.Origin{File: d.name}})}
	for _, declared := range scope {
		if declared.Kind == source.Workgroup {
			// WebGPU counts every variable as a multiple of 16 bytes.
			needs.WorkgroupBytes += 16 * ceilDiv(scope.Layout(declared.Value, declared.Line).Words, 4)
		} else if declared.IsBuffer() {
			needs.Buffers[source.Index(d.buffers, declared.Name)] = declared.Name
		}
	}
	return needs
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
