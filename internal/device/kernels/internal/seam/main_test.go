package main

import (
	"bytes"
	"os"
	"regexp"
	"testing"
	"testing/fstest"
)

func TestSeamIsCurrent(t *testing.T) {
	want, err := seam(os.DirFS("../../wgsl"))
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../../seam.go")
	if err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r"), nil), want) {
		t.Errorf("seam.go does not match the kernel files (%v): run go generate ./internal/device/kernels", err)
	}
}

func TestSeamOfAKernel(t *testing.T) {
	text, err := seam(fstest.MapFS{
		"lib/common_params.wgsl": {Data: []byte("    first_group: u32,")},
		"lib/entry.wgsl":         {},
		"lib/some_params.wgsl":   {Data: []byte("    low_bit: u32,")},
		"new_sort.wgsl": {Data: []byte(`struct Params {
#include some_params.wgsl
    in_place: Flag,
}
const ROWS = 3u;
export const ALL_ROWS: u32 = 2u * ROWS + 1u;
export struct State {
    count: atomic<u32>,
    export rows: array<vec3<u32>, ALL_ROWS>,
    export rest: array<u32>,
}
#if WIDE
var<storage, read> keys: array<vec2<u32>>;
#else
var<storage, read> keys: array<u32>;
var<storage, read_write> state: State;
#endif`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	text = regexp.MustCompile(`\s+`).ReplaceAll(text, []byte(" "))
	for _, want := range []string{
		"AllRows = 7 StateWords = 32 StateRowsAt = 4 StateRestAt = 32 FirstGroupParam = 0",
		"type SomeParams struct { LowBit int }",
		"type NewSortArgs struct { SomeParams InPlace bool Keys Buffer State Buffer }",
		"device.Params{1: uint32(a.LowBit), 2: flagWord(a.InPlace)}, Bindings{a.Keys, a.State}",
	} {
		if !bytes.Contains(text, []byte(want)) {
			t.Errorf("no %q in %s", want, text)
		}
	}
}
