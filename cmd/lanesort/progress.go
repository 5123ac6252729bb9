package main

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

const redrawPeriod = 100 * time.Millisecond

// newProgress returns a bar that shows only on a terminal, and leaves nothing
// behind when it is finished. With a total of -1 it is a spinner.
func newProgress(stderr io.Writer, description string, total int64) *progressbar.ProgressBar {
	return progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(stderr),
		progressbar.OptionSetVisibility(isTerminal(stderr)),
		progressbar.OptionSetDescription(description),
		progressbar.OptionThrottle(redrawPeriod/2),
		progressbar.OptionClearOnFinish(),
		progressbar.OptionSetSpinnerChangeInterval(0),
	)
}

// patience is how long a sort runs before it shows progress.
const patience = 300 * time.Millisecond

// A stageDisplay shows the current stage of long work on a terminal.
type stageDisplay struct {
	current atomic.Pointer[stage]
	stop    func() // clears the display; it may be called again
}

type stage struct {
	name  string
	steps int // or -1 if they cannot be counted
	done  atomic.Int64
}

func showStages(stderr io.Writer) *stageDisplay {
	d := &stageDisplay{stop: func() {}}
	if isTerminal(stderr) {
		quit, finished := make(chan struct{}), make(chan struct{})
		d.stop = sync.OnceFunc(func() {
			close(quit)
			<-finished
		})
		go func() {
			defer close(finished)
			d.draw(stderr, quit)
		}()
	}
	return d
}

// begin is an array.Progress.
func (d *stageDisplay) begin(name string, steps int) (advance func()) {
	s := &stage{name: name, steps: steps}
	d.current.Store(s)
	return func() { s.done.Add(1) }
}

func (d *stageDisplay) draw(stderr io.Writer, quit <-chan struct{}) {
	var shown *stage
	bar := progressbar.DefaultSilent(1)
	for wait := patience; ; wait = redrawPeriod {
		select {
		case <-quit:
			_ = bar.Clear()
			return
		case <-time.After(wait):
		}
		if s := d.current.Load(); s != nil && s.steps != 0 {
			if s != shown {
				_ = bar.Clear()
				shown, bar = s, newProgress(stderr, s.name, int64(s.steps))
			}
			_ = bar.Set64(s.done.Load())
		}
	}
}
