package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"syscall/js"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/gpu"
)

// index.html defines these.
func plot(series string, n int, took time.Duration) {
	js.Global().Call("plot", series, n, took.Seconds()*1000)
}
func say(text string) { js.Global().Call("say", text) }

func main() {
	if err := compare(context.Background(), js.Global().Get("mostKeys").Int()); err != nil {
		say(err.Error())
		os.Exit(1)
	}
}

// compare times both backends on up to that many keys.
func compare(ctx context.Context, most int) error {
	onCPU := cpu.New(cpu.Config{})
	defer onCPU.Close()
	onGPU, gpuErr := gpu.New(gpu.Config{AllowSoftware: true})
	if gpuErr == nil { // otherwise the CPU runs alone
		defer onGPU.Close()
	}
	js.Global().Call("nameAdapter", cmp.Or(onGPU.Info().Device, "none"))

	say("Sorting…")
	for _, n := range []int{most / 16, most / 4, most} {
		time.Sleep(50 * time.Millisecond) // lets the page draw
		input, want, got := make([]uint32, n), make([]uint32, n), make([]uint32, n)
		for i := range input {
			input[i] = rand.Uint32()
		}
		fromSlice := func(series string, s lanesort.Sorter, keys []uint32) error {
			return measure(series, n,
				func() error { copy(keys, input); return nil },
				func() error { return lanesort.Keys(ctx, s, keys) })
		}
		if err := fromSlice("CPU", onCPU, want); err != nil {
			return err
		}
		if gpuErr != nil {
			continue
		}
		if err := fromSlice("GPU, from a slice and back", onGPU, got); err != nil {
			return err
		}
		resident, err := inBuffer(ctx, onGPU, input)
		if err != nil {
			return err
		}
		if !slices.Equal(got, want) || !slices.Equal(resident, want) {
			return errors.New("the backends disagree")
		}
	}
	if gpuErr == nil {
		say("The backends agree.")
	}
	return gpuErr
}

// inBuffer times the sort of keys that are on the device already, and returns them.
func inBuffer(ctx context.Context, s *gpu.Sorter, input []uint32) ([]uint32, error) {
	n := len(input)
	keys, bufferErr := gpu.NewBuffer[uint32](s, n)
	defer keys.Release()
	plan, planErr := gpu.NewPlan[uint32](s, n)
	defer plan.Release()
	if err := cmp.Or(bufferErr, planErr); err != nil {
		return nil, err
	}
	err := measure("GPU, in a buffer", n,
		func() error { return cmp.Or(keys.Upload(ctx, input), s.Wait(ctx)) },
		func() error { return cmp.Or(plan.Sort(ctx, keys, n), s.Wait(ctx)) })
	sorted := make([]uint32, n)
	return sorted, cmp.Or(err, keys.Download(ctx, sorted))
}

// measure plots the best of three sorts, since the first also compiles and allocates.
// A software adapter may have time for only one.
func measure(series string, n int, refill, sort func() error) error {
	best := time.Duration(math.MaxInt64)
	for i, began := 0, time.Now(); i < 3 && time.Since(began) < 10*time.Second; i++ {
		if err := refill(); err != nil {
			return err
		}
		start := time.Now()
		if err := sort(); err != nil {
			return err
		}
		best = min(best, time.Since(start))
	}
	plot(series, n, best)
	return nil
}
