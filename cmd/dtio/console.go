package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/dtio/dtio/internal/cli/output"
	"github.com/dtio/dtio/internal/display"
)

// A console is a command's standard streams and the flags that all share.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	quiet          bool
	spoolLimit     int64
	memory         int64

	said map[string]bool
	bar  *progressbar.ProgressBar
}

// say prints one line on stderr.
func (c *console) say(text string) {
	if c.bar != nil {
		_ = c.bar.Clear()
	}
	fmt.Fprintf(c.stderr, "dtio: %s\n", display.Escape(text))
}

// note says something that the user may do without, and says it once.
func (c *console) note(text string) {
	if c.quiet || c.said[text] {
		return
	}
	if c.said == nil {
		c.said = map[string]bool{}
	}
	c.said[text] = true
	c.say(text)
}

// print writes lines of escaped text to stdout.
func (c *console) print(lines ...string) error {
	if len(lines) == 0 {
		return nil
	}
	_, err := io.WriteString(c.stdout, strings.Join(lines, "\n")+"\n")
	return err
}

// checkInput refuses to wait for a binary file to be typed.
func (c *console) checkInput(name string) error {
	if name == "-" && output.IsTerminal(c.stdin) {
		return usagef("- means standard input, which is a terminal: pipe a file in, or name one")
	}
	return nil
}

// target describes an output that is made from the given inputs.
func (c *console) target(name string, force bool, inputs ...string) output.Target {
	return output.Target{Name: name, Inputs: inputs, Force: force, Stdin: c.stdin, Stdout: c.stdout}
}

// progressDelay keeps the bar away from work that is over at once.
const progressDelay = 500 * time.Millisecond

// progress returns a function that shows what fraction of the work is done,
// if stderr is a terminal. It takes one call at a time.
func (c *console) progress(label string) func(fraction float64) {
	if c.quiet || !output.IsTerminal(c.stderr) {
		return func(float64) {}
	}
	const steps = 1000
	start := time.Now()
	return func(fraction float64) {
		if time.Since(start) < progressDelay {
			return
		}
		if c.bar == nil {
			c.bar = progressbar.NewOptions(steps,
				progressbar.OptionSetWriter(c.stderr), progressbar.OptionSetDescription(label),
				progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		_ = c.bar.Set(min(int(fraction*steps), steps-1))
	}
}

// endProgress clears the bar's line.
func (c *console) endProgress() {
	if c.bar != nil {
		_ = c.bar.Clear()
		c.bar = nil
	}
}
