package kernels

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lanesort/lanesort/internal/wgsl"
	"github.com/lanesort/lanesort/job"
)

// A Comparator is a user's order of elements, checked and ready for the merge kernels.
// Equal ones share their kernels.
type Comparator struct {
	words int
	less  string // the user's function, restated as user_less
}

// recentComparators spare a program that sorts again and again the front end's work.
var recentComparators struct {
	sync.Mutex
	bySource map[string]Comparator
}

const mostRecentComparators = 64

// NewComparator checks the WGSL of a comparator whose elements have that many bytes.
// A mistake gives job.ErrInvalid, with the line.
func NewComparator(source string, bytes int) (Comparator, error) {
	recent := &recentComparators
	recent.Lock()
	defer recent.Unlock()
	if known, ok := recent.bySource[source]; ok && 4*known.words == bytes {
		return known, nil
	}
	less, err := restateLess(source, bytes)
	if err != nil {
		return Comparator{}, fmt.Errorf("%w: the Comparator's WGSL: %w", job.ErrInvalid, err)
	}
	if len(recent.bySource)%mostRecentComparators == 0 {
		recent.bySource = map[string]Comparator{}
	}
	recent.bySource[source] = Comparator{bytes / 4, less}
	return recent.bySource[source], nil
}

func restateLess(source string, bytes int) (string, error) {
	module, err := wgsl.Compile(source)
	if err != nil {
		return "", err
	}
	element, less := module.Type("Element"), module.Signature("less")
	refuse := func(name, format string, args ...any) (string, error) {
		return "", &wgsl.Error{Line: module.Line(name), Message: fmt.Sprintf(format, args...)}
	}
	switch {
	case element == nil:
		return refuse("Element", "it must declare Element, as a struct or an alias")
	case less == nil && module.Line("less") > 0:
		return module.Restate("less", "user_less") // it says what is wrong
	case less == nil || !slices.Equal(less.Parameters, []*wgsl.Type{element, element}) || less.Result == nil || less.Result.Name != "bool":
		return refuse("less", "it must declare fn less(a: Element, b: Element) -> bool")
	case element.Size != bytes:
		return refuse("Element", "Element has %d bytes%s, and the Go type has %d", element.Size, offsetsOf(element), bytes)
	case bytes%4 != 0 || bytes > job.MaxElementSize:
		return refuse("Element", "Element has %d bytes, and must have a multiple of 4, up to %d", bytes, job.MaxElementSize)
	}
	return module.Restate("less", "user_less")
}

// offsetsOf shows where WGSL has padded a struct.
func offsetsOf(t *wgsl.Type) (list string) {
	for _, field := range t.Fields {
		list += fmt.Sprintf(", %s at %d", field.Name, field.Offset)
	}
	if list == "" {
		return ""
	}
	return " (" + list[2:] + ")"
}

// Words returns the size of an element, which is zero in the zero Comparator.
func (c Comparator) Words() int { return c.words }

// Lines returns the length of the comparator's WGSL, where most lines are one operation on scalars.
func (c Comparator) Lines() int { return strings.Count(c.less, "\n") }

func (c Comparator) String() string { return fmt.Sprintf("%d words", c.words) }

// define serves element.wgsl.
func (c Comparator) define(d *defines) {
	chunk := chunkWords(c.words)
	d.wordsAlias("StoredKey", chunk)
	d.constant("ELEMENT_WORDS", c.words)
	d.constant("CHUNK_WORDS", chunk)
	d.constant("CHUNKS", c.words/chunk)
	d.flag("ONE_WORD_CHUNKS", chunk == 1)
	d.foreign = c.less
}
