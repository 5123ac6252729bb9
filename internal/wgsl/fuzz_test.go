package wgsl_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lanesort/lanesort/internal/wgsl"
	"github.com/lanesort/lanesort/simt"
)

// addPrograms seeds a target with valid modules that use the whole language.
func addPrograms(f *testing.F) {
	f.Helper()
	for _, truth := range truths {
		f.Add(program("const Z = 0f; override H = 0h;", "var I = 0i; let U = out[0]; out[0] = u32("+truth+");"))
	}
	for _, test := range programs {
		if len(test.body) < 1000 {
			f.Add(program(test.declarations, test.body))
		}
	}
	for _, family := range slices.Concat(arithmeticCases, subgroupCases) {
		for exprs := range slices.Chunk(family.exprs, 4) {
			family.exprs = exprs
			f.Add(strings.ReplaceAll(newProbe(family.types[len(family.types)-1], true, family).source(nil), fmt.Sprint(invocations), "8"))
		}
	}
	examples, err := filepath.Glob("../../simt/testdata/*.wgsl")
	if err != nil || len(examples) == 0 {
		f.Fatal("the example kernels are missing", err)
	}
	for _, path := range examples {
		source, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(source))
	}
}

// FuzzCompile wants any source to be accepted, or refused with one of its lines.
func FuzzCompile(f *testing.F) {
	addPrograms(f)
	for _, test := range refusals {
		f.Add(test.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		module, err := wgsl.Compile(source)
		least := 1
		if err == nil {
			_, err = module.Program("", nil)
			least = 0
		}
		lines := 1 + strings.Count(source, "\n") + strings.Count(source, "\r")
		if refusal, ok := errors.AsType[*wgsl.Error](err); err != nil && (!ok || refusal.Line < least || refusal.Line > lines) {
			t.Fatalf("the error names no line of the source: %v", err)
		}
	})
}

// FuzzModule holds the checker to its promise: whatever it accepts either runs
// or faults, and does the same again.
func FuzzModule(f *testing.F) {
	addPrograms(f)
	f.Fuzz(func(t *testing.T, source string) {
		module, err := simt.Compile("fuzz.wgsl", source)
		if err != nil {
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		n := len(source)
		config := simt.Config{SubgroupWidth: 4 << (n % 6), Schedule: simt.Schedule(n / 6 % 4), Strict: n%5 == 0, StepBudget: 600}
		var outcomes [2]string
		for i := range outcomes {
			data, dispatch := make([]uint32, 4*256), simt.Dispatch{Groups: [3]int{1 + n%2, 1, 1 + n%3/2}}
			for j := range data {
				data[j] = uint32(j * j % 7)
			}
			for binding := range 4 {
				dispatch.Bindings = append(dispatch.Bindings, simt.Bind(0, binding, data[256*binding:][:256]))
			}
			err := module.Run(ctx, config, dispatch)
			if _, ok := errors.AsType[*simt.Fault](err); err != nil && !ok {
				t.Fatal(err)
			}
			outcomes[i] = fmt.Sprint(err, data)
		}
		if outcomes[0] != outcomes[1] {
			t.Fatalf("two runs differ:\n%s\n%s", outcomes[0], outcomes[1])
		}
	})
}
