package wgsl_test

import (
	"slices"
	"testing"
)

func TestShortFunctionsActAsCalls(t *testing.T) {
	got := run(t, `var<private> count = 1u;
		fn current() -> u32 { return count; }
		fn offset(by: u32) -> u32 { return count + by; }
		fn bump() -> u32 { count += 10; return 0; }
		fn swapped(v: vec2u) -> vec2u { return v.yx; }
		fn twice(v: vec2u) -> vec2u { let w = swapped(v); return swapped(w) + w; }
		fn zero() -> u32 { return 0; }`, `
		out[0] = current() + bump();
		let kept = offset(0);
		count = 100;
		out[1] = kept;
		var v = vec2(3u, 4u);
		v = swapped(v);
		out[2] = v.x * 10 + v.y;
		out[3] = twice(v)[current() / 100];
		out[4] = 7 / zero(); // no constant expression, so no error
		for (var i = 0u; i < 3; i++) { out[5] += offset(i); count++; }`, nil)
	if want := []uint32{1, 11, 43, 7, 7, 306, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
