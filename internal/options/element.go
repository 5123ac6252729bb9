package options

import (
	"reflect"

	"github.com/lanesort/lanesort/job"
)

// CheckElement reports whether T can be an element of a [job.Comparison], which moves
// as bytes. Only the runtime knows whether a type holds pointers.
func CheckElement[T any]() error {
	switch t := reflect.TypeFor[T](); {
	case t.Size() == 0 || t.Size() > job.MaxElementSize:
		return invalid("%v has %d bytes, outside 1 to %d", t, t.Size(), job.MaxElementSize)
	case holdsPointers(t):
		return invalid("%v holds pointers", t)
	}
	return nil
}

func holdsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && holdsPointers(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if holdsPointers(t.Field(i).Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128
}
