// Package beamsort sorts more records than one machine holds, as a transform for Apache Beam's Go SDK.
//
// It is a sample sort whose shuffle is the runner's: a sample chooses splitters, packed blocks of
// records go to each range between them, and package extsort sorts each range into a file.
package beamsort

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/typex"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/util/reflectx"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local" // plain paths need no import

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/extsort"
)

const (
	// MaxShards is the most files that one sort writes.
	MaxShards = 10_000

	defaultMemory = 256 << 20
)

// Config says where and how a sort writes. Only Prefix and Shards are needed.
type Config struct {
	// Prefix begins the name of each file: "out/part" gives "out/part-00000-of-00008" and so on.
	// Every worker must reach it. For "gs://" or "s3://", import Beam's package for that file system.
	Prefix string
	// Shards is the count of files, and so the most workers that can sort at once.
	Shards int
	// Format is how records are written.
	Format Format
	// Memory is the budget for sorting one shard, in bytes; zero is 256 MiB. A worker may sort
	// several shards at once. A key and its value together must be under a 64th of it, or 512 KiB
	// if that is more, and under 128 MiB.
	Memory int64
	// TempDir is where a worker spills what does not fit in Memory; empty is its os.TempDir.
	TempDir string
}

// A Shard describes a file that a sort wrote.
type Shard struct {
	Index   int
	Name    string
	Records int64
}

// Write sorts records, a bounded PCollection of KV<[]byte, []byte> in the global window, by
// bytes.Compare of their keys and then of their values. It writes numbered files whose
// concatenation is in order, and returns a PCollection of their Shards.
//
// No file takes its name until all are written, and their records' count and checksum are the input's.
// A bad argument gives an error that wraps lanesort.ErrInvalid, and adds nothing to the pipeline.
func Write(s beam.Scope, records beam.PCollection, config Config) (beam.PCollection, error) {
	if config.Memory == 0 {
		config.Memory = defaultMemory
	}
	if err := checkRecords(records); err != nil {
		return beam.PCollection{}, err
	}
	if err := config.check(); err != nil {
		return beam.PCollection{}, err
	}
	maxRecord, err := recordLimit(config.Memory)
	if err != nil {
		return beam.PCollection{}, fmt.Errorf("beamsort: %w", err)
	}
	s = s.Scope("beamsort.Write")
	out := output{Config: config, Run: rand.Text()}

	blocks := beam.ParDo(s, &packFn{MaxRecord: maxRecord}, records)
	sampled := beam.Combine(s, &sampleFn{Shards: config.Shards}, blocks)
	plan := beam.SideInput{Input: beam.ParDo(s, &planFn{Shards: config.Shards}, beam.Impulse(s), beam.SideInput{Input: sampled})}

	parts := beam.ParDo(s, &partitionFn{}, blocks, plan)
	ranges := beam.GroupByKey(s, beam.Flatten(s, parts, beam.ParDo(s, emptyParts, plan.Input)))
	drafts := beam.ParDo(s, &draftFn{Output: out}, ranges)

	verified := beam.ParDo(s, verifyDrafts, plan.Input, beam.SideInput{Input: drafts})
	return beam.ParDo(s, &publishFn{Output: out}, beam.Reshuffle(s, verified)), nil
}

func checkRecords(records beam.PCollection) error {
	bytes := typex.New(reflectx.ByteSlice)
	switch {
	case !records.IsValid():
		return invalid("the records are not a valid PCollection")
	case !typex.IsEqual(records.Type(), typex.NewKV(bytes, bytes)):
		return invalid("the records are %v, not KV<[]byte, []byte>", records.Type())
	case records.WindowingStrategy().Fn.Kind != window.GlobalWindows:
		return invalid("the records are in %v, not the global window", records.WindowingStrategy().Fn)
	}
	return nil
}

func (c Config) check() error {
	switch {
	case c.Prefix == "":
		return invalid("Prefix is empty")
	case c.Shards < 1 || c.Shards > MaxShards:
		return invalid("Shards is %d, not from 1 to %d", c.Shards, MaxShards)
	case c.Format != Framed && c.Format != Lines:
		return invalid("there is no Format %d", c.Format)
	}
	files, err := filesystem.New(context.Background(), c.Prefix)
	if err != nil {
		return invalid("%v", err)
	}
	return files.Close()
}

// recordLimit is the most bytes of key and value that extsort will take once they are escaped.
func recordLimit(memory int64) (int, error) {
	sorter, err := extsort.New(extsort.Config{Memory: memory})
	if err != nil {
		return 0, err
	}
	return sorter.MaxRecord()/2 - 1, sorter.Close()
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("beamsort: %w: %s", lanesort.ErrInvalid, fmt.Sprintf(format, args...))
}
