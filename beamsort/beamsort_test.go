package beamsort

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window"

	"github.com/lanesort/lanesort"
)

func TestBadArguments(t *testing.T) {
	p, s := beam.NewPipelineWithRoot()
	seeds := beam.Create(s, 1)
	records := beam.ParDo(s, &generateFn{}, seeds)
	windowed := beam.WindowInto(s, window.NewFixedWindows(time.Minute), records)
	before, _, err := p.Build()
	noError(t, err)
	for _, c := range []struct {
		records beam.PCollection
		config  Config
		cause   string
	}{
		{beam.PCollection{}, Config{Prefix: "p", Shards: 1}, "not a valid PCollection"},
		{seeds, Config{Prefix: "p", Shards: 1}, "are int, not KV"},
		{windowed, Config{Prefix: "p", Shards: 1}, "not the global window"},
		{records, Config{Shards: 1}, "Prefix"},
		{records, Config{Prefix: "nowhere://p", Shards: 1}, `"nowhere" not registered`},
		{records, Config{Prefix: "p"}, "Shards is 0"},
		{records, Config{Prefix: "p", Shards: MaxShards + 1}, "Shards is 10001"},
		{records, Config{Prefix: "p", Shards: 1, Format: Lines + 1}, "Format"},
		{records, Config{Prefix: "p", Shards: 1, Memory: -1}, "emory"},
	} {
		if _, err := Write(s, c.records, c.config); !errors.Is(err, lanesort.ErrInvalid) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("got %v, want ErrInvalid with %q", err, c.cause)
		}
	}
	if after, _, err := p.Build(); err != nil || len(after) != len(before) {
		t.Errorf("the pipeline grew from %d steps to %d: %v", len(before), len(after), err)
	}
}
