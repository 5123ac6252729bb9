package webgpu_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/internal/sorttest"
)

// Random lists of transfers, mixed with kernels, against a model on the host.
func TestTransfersMatchAModel(t *testing.T) {
	webgpu.UseTinyChunks(t)
	eachDevice(t, func(t *testing.T, d device.Device) {
		const words = 3000
		random := rand.New(rand.NewPCG(1, 2))
		k := compile(t, d, mix)
		model := [2][]uint32{randomWords(words), randomWords(words)}
		buffers := [2]device.Buffer{upload(t, d, model[0]), upload(t, d, model[1])}
		for round := range 300 {
			var list []device.Transfer
			var want [][]uint32
			for i := range random.IntN(3) {
				n := random.IntN(1 + words>>random.IntN(8))
				offset := random.IntN(words - n + 1)
				list = append(list, device.Transfer{Buffer: buffers[i], Offset: offset, Host: randomWords(n)})
				want = append(want, model[i][offset:][:n])
			}
			switch random.IntN(8) {
			case 0:
				d.Trim()
			case 1:
				must(t, d.Run(t.Context(), []device.Step{mixStep(k, buffers[0], buffers[1], 3)}))
				mixOnHost(model[0], model[1], 3)
			case 2, 3:
				must(t, d.Download(t.Context(), list...))
				for i, got := range list {
					if !slices.Equal(got.Host, want[i]) {
						t.Fatalf("round %d: transfer %d differs from the model", round, i)
					}
				}
			default:
				must(t, d.Upload(t.Context(), list...))
				for i, sent := range list {
					copy(want[i], sent.Host)
					clear(sent.Host)
				}
			}
		}
		expect(t, d, buffers[0], model[0])
		expect(t, d, buffers[1], model[1])
	})
}

func TestStagingIsBoundedAndTrimmed(t *testing.T) {
	if testing.Short() {
		t.Skip("moves more than the staging buffers hold")
	}
	eachDevice(t, func(t *testing.T, d device.Device) {
		buffers, chunk := webgpu.StagingShape()
		words := randomWords((buffers+1)*chunk + 3)
		b := upload(t, d, words)
		expect(t, d, b, words)
		if held := webgpu.UsageOf(d).StagingWords; held != 2*buffers*chunk {
			t.Errorf("staging holds %d words, want %d", held, 2*buffers*chunk)
		}
		d.Trim()
		if held := webgpu.UsageOf(d).StagingWords; held > 2*chunk {
			t.Errorf("staging holds %d words after Trim", held)
		}
		expect(t, d, b, words[:10])
	})
}

// A staging buffer that is outgrown still has its copy to make.
func TestUploadsOfGrowingSize(t *testing.T) {
	eachDevice(t, func(t *testing.T, d device.Device) {
		var sent [][]uint32
		var buffers []device.Buffer
		for n := 1000; n < 200_000; n += n / 3 {
			sent = append(sent, randomWords(n))
			buffers = append(buffers, upload(t, d, sent[len(sent)-1]))
		}
		for i, b := range buffers {
			expect(t, d, b, sent[i])
		}
	})
}

func TestSmallJobTakesTwoSubmits(t *testing.T) {
	eachDevice(t, func(t *testing.T, d device.Device) {
		k := compile(t, d, mix)
		src, want := randomWords(1000), randomWords(1000)
		srcBuffer, dstBuffer := upload(t, d, src), upload(t, d, src)
		before := webgpu.UsageOf(d).Submits
		must(t, d.Upload(t.Context(), device.Transfer{Buffer: dstBuffer, Host: want}))
		must(t, d.Run(t.Context(), []device.Step{mixStep(k, dstBuffer, srcBuffer, 1)}))
		mixOnHost(want, src, 1)
		expect(t, d, dstBuffer, want)
		if submits := webgpu.UsageOf(d).Submits - before; submits != 2 {
			t.Errorf("%d submits", submits)
		}
	})
}

func TestCancelledDownloadWritesAllOrNothing(t *testing.T) {
	webgpu.UseTinyChunks(t)
	eachDevice(t, func(t *testing.T, d device.Device) {
		words := randomWords(5000)
		b := upload(t, d, words)
		var cancelled int
		for checks := 0; ; checks += 1 + checks/8 {
			before := randomWords(len(words))
			got := slices.Clone(before)
			err := d.Download(sorttest.Countdown(t.Context(), checks), device.Transfer{Buffer: b, Host: got})
			if err == nil && slices.Equal(got, words) {
				break
			}
			if !errors.Is(err, context.Canceled) || !slices.Equal(got, before) {
				t.Fatalf("cancelled at check %d: error %v, host words kept: %t", checks, err, slices.Equal(got, before))
			}
			cancelled++
		}
		if cancelled < 2 {
			t.Errorf("only %d downloads were cancelled", cancelled)
		}
	})
}

func TestCancelledUploadLeavesTheDeviceUsable(t *testing.T) {
	webgpu.UseTinyChunks(t)
	eachDevice(t, func(t *testing.T, d device.Device) {
		b := upload(t, d, make([]uint32, 5000))
		for checks := range 20 {
			words := randomWords(b.Words())
			if err := d.Upload(sorttest.Countdown(t.Context(), checks), device.Transfer{Buffer: b, Host: words}); !errors.Is(err, context.Canceled) {
				t.Fatalf("cancelled at check %d: %v", checks, err)
			}
			must(t, d.Upload(t.Context(), device.Transfer{Buffer: b, Host: words}))
			expect(t, d, b, words)
		}
	})
}

// Callbacks must find their own device, whatever the collector moves or frees.
func TestDevicesSideBySideUnderCollection(t *testing.T) {
	stop := make(chan struct{})
	t.Cleanup(func() { close(stop) })
	go func() {
		for {
			select {
			case <-stop:
				return
			default:
				runtime.GC()
			}
		}
	}()
	for _, rt := range []webgpu.Runtime{webgpu.Bundled, webgpu.Bundled, webgpu.Native, webgpu.Native} {
		t.Run(rt.String(), func(t *testing.T) {
			t.Parallel()
			d := webgputest.Open(t, rt)
			for range 100 {
				words := randomWords(100)
				b := upload(t, d, words)
				if _, err := d.Compile(&device.Shader{Source: "not WGSL"}); err == nil {
					t.Fatal("nonsense compiled")
				}
				expect(t, d, b, words)
				b.Release()
			}
		})
	}
}

// The ring is shorter than the download, so earlier chunks have been written by then.
func TestFailedDownloadPutsBackWhatItOverwrote(t *testing.T) {
	webgpu.UseTinyChunks(t)
	eachDevice(t, func(t *testing.T, d device.Device) {
		const split, chunks = 700, 8
		_, chunkWords := webgpu.StagingShape()
		words := randomWords(chunks*chunkWords - 50)
		b := upload(t, d, words)
		for chunk := range chunks {
			host := randomWords(len(words))
			before := slices.Clone(host)
			err := d.Download(webgpu.BreakChunk(t.Context(), d, chunk),
				device.Transfer{Buffer: b, Host: host[:split]},
				device.Transfer{Buffer: b, Offset: split, Host: host[split:]})
			if err == nil || !slices.Equal(host, before) {
				t.Fatalf("chunk %d broken: error %v, host words kept: %t", chunk, err, slices.Equal(host, before))
			}
			expect(t, d, b, words)
		}
	})
}

func TestUndoCopyIsMadeDuringTheWaitAndOnlyIfNeeded(t *testing.T) {
	webgpu.UseTinyChunks(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // no helper writes while the test reads
	eachDevice(t, func(t *testing.T, d device.Device) {
		_, chunk := webgpu.StagingShape()
		words := randomWords(8 * chunk)
		b := upload(t, d, words)
		for expendable, want := range map[bool]int{false: 7 * chunk, true: 0} {
			host, saved := randomWords(len(words)), -1
			webgpu.WhileWaiting(d, func() { saved = webgpu.Saved(d) })
			must(t, d.Download(t.Context(), device.Transfer{Buffer: b, Host: host, Expendable: expendable}))
			if saved != want || !slices.Equal(host, words) {
				t.Errorf("expendable %t: %d words were saved, want %d; all arrived: %t", expendable, saved, want, slices.Equal(host, words))
			}
		}
	})
}
