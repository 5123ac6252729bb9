package measure

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// A Harness is a running program that times a peer on the GPU: bench/cub, whose main.cu
// has the protocol, or bench/topk.py.
type Harness struct {
	process       *exec.Cmd
	ask           io.WriteCloser
	answers       *bufio.Reader
	stderr        bytes.Buffer
	name, version string

	file   *os.File // hands the keys over
	loaded inputName
}

// StartHarness starts the program at that path. Close ends it.
func StartHarness(ctx context.Context, path string) (*Harness, error) {
	file, err := os.CreateTemp("", "lanesort-keys")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name()) // both sides have it open by then, so an interrupted run leaves nothing
	h := &Harness{process: exec.CommandContext(ctx, path, file.Name()), file: file}
	h.process.Stderr = &h.stderr
	ask, askErr := h.process.StdinPipe()
	answers, answersErr := h.process.StdoutPipe()
	if err := cmp.Or(askErr, answersErr, h.process.Start()); err != nil {
		return nil, errors.Join(fmt.Errorf("harness: %w", err), file.Close())
	}
	h.ask, h.answers = ask, bufio.NewReader(answers)
	if _, err := fmt.Fscanln(h.answers, &h.name, &h.version); err != nil {
		return nil, cmp.Or(h.Close(), err)
	}
	return h, nil
}

// Close ends the harness, and reports why it failed, if it did.
func (h *Harness) Close() error {
	_ = h.ask.Close()
	err := h.process.Wait()
	if err != nil {
		err = fmt.Errorf("harness %s: %w: %s", h.process.Path, err, bytes.TrimSpace(h.stderr.Bytes()))
	}
	return errors.Join(err, h.file.Close())
}

func (h *Harness) exchange(request string, answers ...any) error {
	_, err := fmt.Fprintln(h.ask, request)
	if err == nil {
		_, err = fmt.Fscanln(h.answers, answers...)
	}
	if err != nil {
		return fmt.Errorf("harness %s: %s: %w", h.process.Path, request, err)
	}
	return nil
}

func (h *Harness) run(restore, sort bool, repeats int) (l lap, err error) {
	bit := map[bool]int{true: 1}
	err = h.exchange(fmt.Sprintf("run %d %d %d", bit[restore], bit[sort], repeats), &l.total, &l.host)
	return l, err
}

func (h *Harness) load(name inputName, keys []byte) error {
	if h.loaded == name {
		return nil
	}
	if _, err := h.file.WriteAt(keys, 0); err != nil {
		return err
	}
	h.loaded = name
	return h.exchange(fmt.Sprint("load ", len(keys)), new(bool))
}

// task returns a harness's name for the row's work, if it could have one.
func (r Row) task() string {
	switch {
	case r.Place == OnDevice && (r.Slices == 1 || r.Work == TopK && r.Layout == Rows):
		return string(r.Work)
	case r.Place == OnDevice && r.Work == Keys && (r.Layout == Rows || r.Layout == Segments):
		return "axis"
	case r.Place == GPU && r.Work == Keys && r.Slices == 1:
		return "pinned"
	}
	return ""
}

// timeHarness returns a Result with the peer's fields set, if a Harness has such a sort.
func (b *Bench) timeHarness(ctx context.Context, row Row, keys []byte) (peer Result, err error) {
	for _, h := range b.Harnesses {
		if peer.Peer == "" && err == nil && row.task() != "" {
			peer, err = b.timeWith(ctx, h, row, keys)
		}
	}
	return peer, err
}

func (b *Bench) timeWith(ctx context.Context, h *Harness, row Row, keys []byte) (peer Result, err error) {
	watch := &stopwatch{contender: h, err: h.load(row.inputName(0), keys)}
	prepare := func(task string) (exists bool) {
		if watch.err == nil {
			watch.err = h.exchange(fmt.Sprintf("task %s:%s %d %d %d", task, row.Type, row.N(), row.Length, row.k()), &exists)
		}
		if exists {
			watch.calls(true, true, 1)
			watch.err = cmp.Or(watch.err, b.warmUp(ctx))
		}
		return exists
	}
	switch {
	case !prepare(row.task()):
		return peer, watch.err
	case row.Place == OnDevice:
		peer.Peer, peer.PeerSeconds, peer.PeerLatency = h.name+" "+h.version, watch.sustained().total, watch.latency()
	default:
		peer.Peer, peer.PeerSeconds = h.name+", pinned", watch.latency()
		if prepare("pageable") {
			peer.PageableSeconds = watch.latency()
		}
	}
	var sorted bool
	if err = cmp.Or(watch.err, h.exchange("check", &sorted)); err == nil && !sorted {
		err = fmt.Errorf("%s's result is not sorted", h.name)
	}
	return peer, err
}
