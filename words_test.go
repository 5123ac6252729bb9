package lanesort

import (
	"cmp"
	"errors"
	"math"
	"testing"
	"time"
	"unsafe"
)

func expectKind[K cmp.Ordered](t *testing.T, want KeyKind) {
	t.Helper()
	if isString[K]() || kindOf[K]() != want {
		t.Errorf("%T: isString is %v and kindOf is %d, want false and %d", *new(K), isString[K](), kindOf[K](), want)
	}
}

func TestKindsOfNamedTypes(t *testing.T) {
	type (
		name    string
		celsius float64
		weight  float32
		id      uint64
	)
	expectKind[celsius](t, Float)
	expectKind[weight](t, Float)
	expectKind[id](t, Unsigned)
	expectKind[uint8](t, Unsigned)
	expectKind[uintptr](t, Unsigned)
	expectKind[int8](t, Signed)
	expectKind[time.Duration](t, Signed)
	if !isString[string]() || !isString[name]() {
		t.Error("a string is taken for a number")
	}
}

func TestOnlyWordSizedNumbersArePayloads(t *testing.T) {
	for i, payload := range []bool{isPayload[int](), isPayload[float32](), isPayload[time.Duration](), isPayload[uintptr]()} {
		if !payload {
			t.Errorf("number %d is not a payload", i)
		}
	}
	for i, payload := range []bool{
		isPayload[uint16](), isPayload[bool](), isPayload[*int](), isPayload[unsafe.Pointer](), isPayload[string](),
		isPayload[map[int]int](), isPayload[func()](), isPayload[chan int](), isPayload[error](), isPayload[struct{ p *int }](),
	} {
		if payload {
			t.Errorf("type %d would be moved as bytes", i)
		}
	}
}

// Real keys would take gigabytes, so this gives the call only their number.
func TestIndexTypeMustReachEveryKey(t *testing.T) {
	if bitsOf[int]() == 32 {
		t.Skip("every Index type reaches all that a 32-bit int can count")
	}
	top := func(n uint64, l Layout) (*call, int) { return &call{job: Job{Op: OpTopK, K: 1, Layout: l}}, int(n) }
	for _, test := range []struct {
		n                     uint64
		fitsInt32, fitsUint32 bool
	}{
		{math.MaxInt32 + 1, true, true},
		{math.MaxInt32 + 2, false, true},
		{math.MaxUint32 + 1, false, true},
		{math.MaxUint32 + 2, false, false},
	} {
		c, n := top(test.n, Layout{})
		if err := setIndices(c, n, []int32{0}); errors.Is(err, ErrInvalid) == test.fitsInt32 {
			t.Errorf("int32 for %d keys: %v", n, err)
		}
		if err := setIndices(c, n, []uint32{0}); errors.Is(err, ErrInvalid) == test.fitsUint32 {
			t.Errorf("uint32 for %d keys: %v", n, err)
		}
	}
	c, n := top(1<<33, Layout{Length: 1 << 30, Stride: 1})
	if err := setIndices(c, n, make([]int32, 8)); err != nil {
		t.Errorf("positions along a short enough axis: %v", err)
	}
}
