package options

import (
	"reflect"

	"github.com/lanesort/lanesort/job"
)

// CheckElement reports whether T can be an element of a [job.Comparison].
func CheckElement[T any]() error {
	switch t := reflect.TypeFor[T](); {
	case t.Size() == 0 || t.Size() > job.MaxElementSize:
		return invalid("%v has %d bytes, outside 1 to %d", t, t.Size(), job.MaxElementSize)
	case HoldsPointers(t):
		return invalid("%v holds pointers", t)
	}
	return nil
}

// HoldsPointers reports whether values of t cannot move as bytes. Only the runtime knows.
func HoldsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && HoldsPointers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if HoldsPointers(field.Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128
}
