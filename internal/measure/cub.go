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

// CUB is the harness of bench/cub, running. Its main.cu has the protocol.
type CUB struct {
	process *exec.Cmd
	ask     io.WriteCloser
	answers *bufio.Reader
	stderr  bytes.Buffer
	version string

	file   *os.File // hands the keys over
	loaded inputName
}

// StartCUB starts the built harness. Close ends it.
func StartCUB(ctx context.Context, harness string) (*CUB, error) {
	file, err := os.CreateTemp("", "lanesort-keys")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name()) // both sides have it open by then, so an interrupted run leaves nothing
	c := &CUB{process: exec.CommandContext(ctx, harness, file.Name()), file: file}
	c.process.Stderr = &c.stderr
	ask, askErr := c.process.StdinPipe()
	answers, answersErr := c.process.StdoutPipe()
	if err := cmp.Or(askErr, answersErr, c.process.Start()); err != nil {
		return nil, errors.Join(fmt.Errorf("CUB harness: %w", err), file.Close())
	}
	c.ask, c.answers = ask, bufio.NewReader(answers)
	if _, err := fmt.Fscanln(c.answers, &c.version); err != nil {
		return nil, cmp.Or(c.Close(), err)
	}
	return c, nil
}

// Close ends the harness, and reports why it failed, if it did.
func (c *CUB) Close() error {
	_ = c.ask.Close()
	err := c.process.Wait()
	if err != nil {
		err = fmt.Errorf("CUB harness: %w: %s", err, bytes.TrimSpace(c.stderr.Bytes()))
	}
	return errors.Join(err, c.file.Close())
}

func (c *CUB) exchange(request string, answers ...any) error {
	_, err := fmt.Fprintln(c.ask, request)
	if err == nil {
		_, err = fmt.Fscanln(c.answers, answers...)
	}
	if err != nil {
		return fmt.Errorf("CUB harness: %s: %w", request, err)
	}
	return nil
}

func (c *CUB) run(restore, sort bool, repeats int) (l lap, err error) {
	bit := map[bool]int{true: 1}
	err = c.exchange(fmt.Sprintf("run %d %d %d", bit[restore], bit[sort], repeats), &l.total, &l.host)
	return l, err
}

func (c *CUB) load(name inputName, keys []byte) error {
	if c.loaded == name {
		return nil
	}
	if _, err := c.file.WriteAt(keys, 0); err != nil {
		return err
	}
	c.loaded = name
	return c.exchange(fmt.Sprint("load ", len(keys)), new(bool))
}

// cubTask returns the harness's name for the row's work, if it could have one.
func (r Row) cubTask() string {
	switch {
	case r.Place == OnDevice && r.Slices == 1:
		return string(r.Work)
	case r.Place == OnDevice && r.Work == Keys && (r.Layout == Rows || r.Layout == Segments):
		return "axis"
	case r.Place == GPU && r.Work == Keys && r.Slices == 1:
		return "pinned"
	}
	return ""
}

// timeCUB returns a Result with the peer's fields set, if CUB has such a sort.
func (b *Bench) timeCUB(ctx context.Context, row Row, keys []byte) (peer Result, err error) {
	c, task := b.CUB, row.cubTask()
	if c == nil || task == "" {
		return peer, nil
	}
	watch := &stopwatch{contender: c, err: c.load(row.inputName(0), keys)}
	prepare := func(task string) (exists bool) {
		if watch.err == nil {
			watch.err = c.exchange(fmt.Sprintf("task %s:%s %d %d", task, row.Type, row.N(), row.Length), &exists)
		}
		if exists {
			watch.calls(true, true, 1)
			watch.err = cmp.Or(watch.err, b.warmUp(ctx))
		}
		return exists
	}
	switch {
	case !prepare(task):
		return peer, watch.err
	case row.Place == OnDevice:
		peer.Peer, peer.PeerSeconds, peer.PeerLatency = "CUB "+c.version, watch.sustained().total, watch.latency()
	default:
		peer.Peer, peer.PeerSeconds = "CUB, pinned", watch.latency()
		if prepare("pageable") {
			peer.PageableSeconds = watch.latency()
		}
	}
	var sorted bool
	if err = cmp.Or(watch.err, c.exchange("check", &sorted)); err == nil && !sorted {
		err = errors.New("CUB's result is not sorted")
	}
	return peer, err
}
