package beamsort

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/log"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
)

func init() {
	register.Function3x1(verifyDrafts)
	register.Iter1[draft]()
	register.Emitter1[draft]()
	register.DoFn2x2[context.Context, draft, Shard, error](&publishFn{})
}

// verifyDrafts passes the drafts on if there is one for each range, and they hold the input between them.
func verifyDrafts(p plan, drafts func(*draft) bool, emit func(draft)) error {
	byRange := make([]draft, p.Shards)
	for d := (draft{}); drafts(&d); {
		byRange[d.Index] = d // of two attempts, either will do
	}
	var written digest
	for i, d := range byRange {
		if d.Name == "" {
			return fmt.Errorf("beamsort: shard %d of %d was not written", i, p.Shards)
		}
		written.merge(d.Records)
	}
	if written != p.Input {
		return fmt.Errorf("beamsort: the shards hold %d records with checksum %x, and the input %d with checksum %x",
			written.Records, written.Checksum, p.Input.Records, p.Input.Checksum)
	}
	for _, d := range byRange {
		emit(d)
	}
	return nil
}

// publishFn gives a draft its shard's name, and removes other attempts' drafts.
type publishFn struct{ Output output }

func (fn *publishFn) ProcessElement(ctx context.Context, d draft) (Shard, error) {
	name := fn.Output.shardName(d.Index)
	files, err := filesystem.New(ctx, name)
	if err != nil {
		return Shard{}, err
	}
	defer files.Close()
	// In a retry the draft may be gone already.
	if err := filesystem.Rename(ctx, files, d.Name, name); err != nil && !hasCRC(ctx, files, name, d.FileCRC) {
		return Shard{}, fmt.Errorf("beamsort: %s: %w (every worker must reach the same files)", name, err)
	}
	abandoned, err := files.List(ctx, fn.Output.draftName(d.Index, "*"))
	if err != nil {
		log.Warnf(ctx, "beamsort: drafts of %s may be left: %v", name, err)
	}
	for _, name := range abandoned {
		remove(ctx, files, name)
	}
	return Shard{Index: d.Index, Name: name, Records: d.Records.Records}, nil
}

func hasCRC(ctx context.Context, files filesystem.Interface, name string, want int64) bool {
	file, err := files.OpenRead(ctx, name)
	if err != nil {
		return false
	}
	defer file.Close()
	crc := crc32.New(castagnoli)
	_, err = io.Copy(crc, file)
	return err == nil && int64(crc.Sum32()) == want
}

// remove only warns, since a draft that stays does not change the result.
func remove(ctx context.Context, files filesystem.Interface, name string) {
	if remover, ok := files.(filesystem.Remover); ok {
		if err := remover.Remove(ctx, name); err != nil {
			log.Warnf(ctx, "beamsort: a draft is left: %v", err)
		}
	}
}
