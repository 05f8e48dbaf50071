package main

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/dtio/dtio/internal/cli/output"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/remote"
)

// A console is a command's standard streams and the flags that all share.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	quiet          bool
	spoolLimit     int64
	memory         int64

	remote *remote.Client
	// secrets takes those of the command line's URLs out of a message.
	secrets *strings.Replacer

	// mu guards stderr and what follows, since requests report from any goroutine.
	mu   sync.Mutex
	said map[string]bool
	bar  progressBar
}

// say prints one line on stderr.
func (c *console) say(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bar.clear()
	fmt.Fprintf(c.stderr, "dtio: %s\n", display.Escape(c.secrets.Replace(text)))
}

// note says something that the user may do without, and says it once.
func (c *console) note(text string) {
	c.mu.Lock()
	isNew := !c.said[text]
	c.said[text] = true
	c.mu.Unlock()
	if isNew && !c.quiet {
		c.say(text)
	}
}

// print writes lines of escaped text to stdout.
func (c *console) print(lines ...string) error {
	if len(lines) == 0 {
		return nil
	}
	c.endProgress()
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
