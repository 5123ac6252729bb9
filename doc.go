// Package lanesort sorts on all of a CPU's cores or on a GPU, with one result:
// every sort is stable, and every backend gives the same bits.
//
// [Sort], [Sorted], [SortBytes], [SortBy], [SortFunc] and [ParallelSortFunc] work
// like their namesakes in package slices, on the CPU and with no set-up.
//
// The other calls take a [Sorter], from package cpu, gpu or simt:
//
//	s := cpu.New(cpu.Config{})
//	defer s.Close()
//	err := lanesort.Keys(ctx, s, keys, lanesort.Descending())
//
// [Keys] and [Pairs] sort in place. [Perm] finds the indices that would sort,
// [TopK] only the first of them, and [Gather] and [GatherAxis] apply them.
// [PermBy] and [TopKBy] order a table by several columns, and [Records] or [Order.Sort]
// structs by several fields. [SortWith] runs your own comparator on the device.
// [Multisplit] groups keys into buckets. [Segments] and [Axis] sort many slices
// in one call.
//
// # Order
//
// Keys compare as in [cmp.Compare]: NaNs come first and tie with one another,
// and -0 ties with +0. Keys keep their bits, and those that tie keep their input
// order. [Descending] flips the comparison and not the result, so that holds in
// both directions.
//
// # Errors
//
// A bad argument gives [ErrInvalid] with the cause, and leaves the data
// untouched. After any other error, or once the context ends, keys and values
// are still a permutation of the input, with pairs together; a slice of indices
// holds nothing of use. Nothing writes to any of them after the call returns.
//
// A callback's panic reaches the caller's goroutine, and loses no data.
package lanesort
