package beamsort

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort"
)

// These tests call the steps as a runner would. Prism never retries, so only here can a step run twice.

func iterate[T any](items ...T) func(*T) bool {
	return func(next *T) bool {
		if len(items) == 0 {
			return false
		}
		*next, items = items[0], items[1:]
		return true
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPackFn(t *testing.T) *packFn {
	limit, err := recordLimit(defaultMemory)
	noError(t, err)
	return &packFn{MaxRecord: limit}
}

// shuffle takes the input, in bundles, as far as its ranges. Each bundle fails once half way.
func shuffle(t *testing.T, input []pair, shards int) (plan, [][]block) {
	t.Helper()
	var blocks []block
	pack, keep, discard := newPackFn(t), func(b block) { blocks = append(blocks, b) }, func(block) {}
	for bundle := range slices.Chunk(input, 3000) {
		pack.StartBundle(discard)
		for _, p := range bundle[:len(bundle)/2] {
			noError(t, pack.ProcessElement(p.key, p.value, discard))
		}
		pack.StartBundle(keep)
		for _, p := range bundle {
			noError(t, pack.ProcessElement(p.key, p.value, keep))
		}
		pack.FinishBundle(keep)
	}

	var all sample
	sampler := &sampleFn{Shards: shards}
	for _, b := range blocks {
		s, err := sampler.AddInput(sample{}, b)
		noError(t, err)
		all = sampler.MergeAccumulators(all, s)
	}
	p := (&planFn{Shards: shards}).ProcessElement(nil, iterate(all))

	// A runner that lost some ranges' parts makes only those again.
	ranges := make([][]block, shards)
	for attempt := range 2 {
		for _, b := range blocks {
			noError(t, (&partitionFn{}).ProcessElement(b, p, func(i int, part block) {
				if i%2 == attempt {
					ranges[i] = append(ranges[i], part)
				}
			}))
		}
	}
	return p, ranges
}

func newOutput(t *testing.T, shards int) output {
	return output{Config: Config{Prefix: filepath.Join(t.TempDir(), "part"), Shards: shards, Memory: defaultMemory}, Run: "run"}
}

func writeDrafts(t *testing.T, out output, ranges [][]block) (drafts []draft) {
	t.Helper()
	for i, parts := range ranges {
		d, err := (&draftFn{Output: out}).ProcessElement(t.Context(), i, iterate(parts...))
		noError(t, err)
		drafts = append(drafts, d)
	}
	return drafts
}

func TestEveryStepRetriedGivesEvenSortedShards(t *testing.T) {
	for kind := range kinds {
		t.Run(kind, func(t *testing.T) {
			input, out := generate(kind, 1, 40_000), newOutput(t, 7)
			p, ranges := shuffle(t, input, 7)
			drafts := append(writeDrafts(t, out, ranges), writeDrafts(t, out, ranges)...)
			noError(t, verifyDrafts(p, iterate(drafts...), func(d draft) {
				for range 2 {
					shard, err := (&publishFn{Output: out}).ProcessElement(t.Context(), d)
					if want := (Shard{d.Index, out.shardName(d.Index), d.Records.Records}); err != nil || shard != want {
						t.Fatalf("got %v, %v; want %v", shard, err, want)
					}
				}
			}))
			checkBalance(t, checkShards(t, out.Config, input))
		})
	}
}

func TestNothingIsPublishedAfterAFaultyShuffle(t *testing.T) {
	faults := map[string]func(parts []block) []block{
		"lost":       func(parts []block) []block { return parts[1:] },
		"duplicated": func(parts []block) []block { return append(parts, parts[0]) },
		"changed":    func(parts []block) []block { parts[0][len(parts[0])-1]++; return parts },
	}
	for name, fault := range faults {
		p, ranges := shuffle(t, generate("uniform", 2, 7000), 3)
		ranges[1] = fault(ranges[1])
		drafts := writeDrafts(t, newOutput(t, 3), ranges)
		err := verifyDrafts(p, iterate(drafts...), func(draft) { t.Errorf("a part was %s, and a draft passed", name) })
		if err == nil || !strings.Contains(err.Error(), "checksum") {
			t.Errorf("a part was %s: got %v", name, err)
		}
	}
	err := verifyDrafts(plan{Shards: 2}, iterate(draft{Index: 1, Name: "second"}), func(draft) { t.Error("a draft passed") })
	if err == nil || !strings.Contains(err.Error(), "shard 0 of 2") {
		t.Errorf("an empty shard is missing: got %v", err)
	}
}

func TestAFailedAttemptLeavesNoFile(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	whole := appendField(nil, appendRecord(nil, []byte("key"), []byte("value")))
	for _, c := range []struct {
		ctx  context.Context
		part block
		want error
	}{
		{cancelled, whole, context.Canceled},
		{t.Context(), whole[:len(whole)-1], errDamaged},
		{t.Context(), appendField(nil, []byte("a key with no end")), errDamaged},
	} {
		out := newOutput(t, 1)
		if _, err := (&draftFn{Output: out}).ProcessElement(c.ctx, 0, iterate(c.part)); !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v", err, c.want)
		}
		if left, err := os.ReadDir(filepath.Dir(out.Config.Prefix)); err != nil || len(left) > 0 {
			t.Errorf("after %v, %v is left: %v", c.want, left, err)
		}
	}
}

func TestAnOlderShardDoesNotPassForALostDraft(t *testing.T) {
	out := newOutput(t, 1)
	_, ranges := shuffle(t, generate("uniform", 3, 100), 1)
	d := writeDrafts(t, out, ranges)[0]
	content, err := os.ReadFile(d.Name)
	noError(t, err)
	content[len(content)-1]++
	noError(t, errors.Join(os.WriteFile(out.shardName(0), content, 0o600), os.Remove(d.Name)))
	if _, err := (&publishFn{Output: out}).ProcessElement(t.Context(), d); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestLargestRecords(t *testing.T) {
	zeros := make([]byte, 4<<20) // a key of zeros grows the most
	input, out := []pair{{zeros[1:], nil}, {nil, zeros[1:]}, {zeros[2:], []byte{1}}}, newOutput(t, 2)
	p, ranges := shuffle(t, input, 2)
	noError(t, verifyDrafts(p, iterate(writeDrafts(t, out, ranges)...), func(d draft) {
		_, err := (&publishFn{Output: out}).ProcessElement(t.Context(), d)
		noError(t, err)
	}))
	checkShards(t, out.Config, input)

	err := newPackFn(t).ProcessElement([]byte("big"), zeros[3:], nil)
	if !errors.Is(err, lanesort.ErrTooLarge) || !strings.Contains(err.Error(), `"big"`) {
		t.Errorf("one byte too many: got %v", err)
	}
}

func TestASampleOfLargeRecordsStaysSmall(t *testing.T) {
	b := appendField(nil, make([]byte, 1<<20))
	var s sample
	for range 100 {
		var err error
		s, err = (&sampleFn{Shards: MaxShards}).AddInput(s, b)
		noError(t, err)
		if len(s.Draws)<<20 > 2*maxSampleBytes {
			t.Fatalf("the sample holds %d MiB", len(s.Draws))
		}
	}
}

func TestFramedBytes(t *testing.T) {
	long := strings.Repeat("v", 300)
	framed := "\x01k\xac\x02" + long
	if got := Framed.append(nil, []byte("k"), []byte(long)); string(got) != framed {
		t.Errorf("got %q", got)
	}
	firstError := func(content string) error {
		for _, err := range ReadFramed(strings.NewReader(content)) {
			if err != nil {
				return err
			}
		}
		return nil
	}
	for cut := 1; cut < len(framed); cut++ {
		if err := firstError(framed + framed[:cut]); !errors.Is(err, io.ErrUnexpectedEOF) || !strings.Contains(err.Error(), "record 2") {
			t.Fatalf("cut after %d bytes: got %v", cut, err)
		}
	}
	if err := firstError("\xff\xff\xff\xff\x7f"); err == nil || !strings.Contains(err.Error(), "not a Framed shard") {
		t.Errorf("a huge length: got %v", err)
	}
}

func FuzzRecordOrder(f *testing.F) {
	f.Add([]byte("a"), []byte("\xff"), []byte("a\x00"), []byte(""))
	f.Add([]byte(""), []byte("\x00\x00"), []byte("\x00"), []byte("\x00"))
	f.Fuzz(func(t *testing.T, key1, value1, key2, value2 []byte) {
		a, b := pair{key1, value1}, pair{key2, value2}
		r := appendRecord(nil, key1, value1)
		if got := bytes.Compare(r, appendRecord(nil, key2, value2)); got != comparePairs(a, b) {
			t.Errorf("%q and %q compare as %d", a, b, got)
		}
		if key, value, err := cutRecord(nil, r); err != nil || comparePairs(pair{key, value}, a) != 0 {
			t.Errorf("%q came back as %q, %q: %v", a, key, value, err)
		}
	})
}
