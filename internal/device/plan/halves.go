package plan

import "github.com/lanesort/lanesort/internal/device/kernels"

// widened plans work that moves keys with kernels that cannot move halves. If the keys are
// such, it gives them a word each for that time.
func (b *builder) widened(data arrays, work func(arrays) error) error {
	if !b.shape.HalfWords || b.shape.Op.Describe().Indices {
		return work(data)
	}
	wide := b.widen(kernels.WidenHalvesArgs{CountParams: b.countParams(), CountBuffer: b.countOr(data.keys), KeysIn: data.keys})
	if err := work(arrays{wide, data.values}); err != nil {
		return err
	}
	b.eachBatch(kernels.NarrowHalves(b.widening()).With(kernels.NarrowHalvesArgs{
		CountParams: b.countParams(), CountBuffer: b.countOr(wide), KeysIn: wide, KeysOut: data.keys,
	}), b.words(data.keys))
	return nil
}

// splitters returns the bounds of a multisplit, if it has any, in the format of its keys.
func (b *builder) splitters() BufferID {
	given := b.buffer(Splitters, b.shape.Splitters*b.shape.KeyWords)
	if given == None || !b.shape.HalfWords {
		return given
	}
	return b.widen(kernels.WidenHalvesArgs{CountParams: kernels.CountParams{Capacity: b.shape.Splitters}, Spread: true, CountBuffer: given, KeysIn: given})
}

// widen returns the buffer that it gives for KeysOut.
func (b *builder) widen(args kernels.WidenHalvesArgs) BufferID {
	args.KeysOut = b.buffer(Scratch, args.Capacity)
	b.eachBatch(b.widening().With(args), args.Capacity)
	return args.KeysOut
}

func (b *builder) widening() kernels.WidenHalves {
	return kernels.WidenHalves{PlainSize: b.plainSize(), Half: b.inputFormat().Half}
}
