package vm_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/simt/internal/vm"
)

// FuzzRun holds the checker to its promise: whatever it accepts either runs or
// faults, and does the same again.
func FuzzRun(f *testing.F) {
	for _, s := range slices.Concat(language, collectives) {
		f.Add(s.code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		p := snippetProbe([]snippet{{code: code}}, true)
		p.size, p.groups = 16, 1
		var outcomes [2]string
		for i := range outcomes {
			output, err := p.run(t, newDevice(vm.Config{Width: 8, Schedule: vm.Random, StepBudget: 200}))
			if _, ok := errors.AsType[*vm.Fault](err); err != nil && !ok {
				t.Fatal(err)
			}
			outcomes[i] = fmt.Sprint(output, err)
		}
		if outcomes[0] != outcomes[1] {
			t.Fatalf("two runs differ:\n%s\n%s", outcomes[0], outcomes[1])
		}
	})
}
