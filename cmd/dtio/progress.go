package main

import (
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/dtio/dtio/internal/cli/output"
	"github.com/dtio/dtio/internal/display"
)

const (
	// progressDelay keeps the bar away from work that is over at once.
	progressDelay = 500 * time.Millisecond
	progressPause = 100 * time.Millisecond
	progressSteps = 1000
)

// A progressBar is the last line of a terminal. It shows the fraction of the work
// that is done, the bytes that have been fetched, or both.
type progressBar struct {
	// due is when it may next be drawn. It is zero if there is to be no bar.
	due      time.Time
	label    string // "" until the work has a fraction
	fraction float64
	fetched  int64
	drawn    *progressbar.ProgressBar
}

func (b *progressBar) clear() {
	if b.drawn != nil {
		_ = b.drawn.Clear()
	}
}

// startProgress lets a bar appear, if stderr is a terminal.
func (c *console) startProgress() {
	if !c.quiet && output.IsTerminal(c.stderr) {
		c.bar.due = time.Now().Add(progressDelay)
	}
}

// progress returns a function that shows what fraction of the work is done.
func (c *console) progress(label string) func(fraction float64) {
	return func(fraction float64) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.bar.label == "" { // a bar with a length takes the place of any without
			c.bar.clear()
			c.bar.drawn = nil
		}
		c.bar.label, c.bar.fraction = label, fraction
		c.drawProgress()
	}
}

// showFetched shows how many bytes have come over the network.
func (c *console) showFetched(bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bar.fetched = max(c.bar.fetched, bytes)
	c.drawProgress()
}

func (c *console) drawProgress() {
	b := &c.bar
	if b.due.IsZero() || time.Now().Before(b.due) {
		return
	}
	b.due = time.Now().Add(progressPause)
	steps, words := -1, []string{}
	if b.label != "" {
		steps, words = progressSteps, append(words, b.label)
	}
	if b.fetched > 0 {
		words = append(words, display.Bytes(b.fetched)+" fetched")
	}
	if b.drawn == nil {
		// With an interval, a spinner would be drawn by a goroutine of its own.
		b.drawn = progressbar.NewOptions(steps, progressbar.OptionSetWriter(c.stderr), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	b.drawn.Describe(strings.Join(words, ", "))
	_ = b.drawn.Set(min(int(b.fraction*progressSteps), progressSteps-1))
}

// endProgress clears the bar's line for good.
func (c *console) endProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bar.clear()
	c.bar = progressBar{}
}
