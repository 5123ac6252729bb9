package draw

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Check is rapid.Check with a fixed seed and so many checks, unless the command
// line says otherwise. It sets rapid's flags, so t must not be parallel.
func Check(t *testing.T, seed, checks int, property func(*rapid.T)) {
	t.Helper()
	defaults := map[string]int{"rapid.seed": seed, "rapid.checks": checks}
	flag.Visit(func(given *flag.Flag) { delete(defaults, given.Name) })
	for name, value := range defaults {
		if err := flag.Lookup(name).Value.Set(strconv.Itoa(value)); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
