package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/query/where"
)

const (
	exitOK      = 0
	exitFailure = 1
	exitUsage   = 2
)

// A usageError is a fault in the command line, not in a file.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// explainParseError adds where to read more.
func explainParseError(err error, w words) error {
	if w.command.Parent == nil && len(w.operands) > 0 {
		if _, statErr := os.Stat(w.operands[0]); statErr == nil {
			return usagef("a command comes before the file, as in: dtio info %s", w.operands[0])
		}
	}
	return usagef("%w (see %q)", err, w.command.FullPath()+" --help")
}

// report prints a command's error, and returns its exit status.
func (c *console) report(ctx context.Context, err error) int {
	c.endProgress()
	switch {
	case err == nil:
		return exitOK
	case ctx.Err() != nil:
		c.say("interrupted")
		return exitFailure
	case isClosedPipe(err): // the reader has all that it wants
		return exitOK
	}
	c.say(withHints(err))
	if fault, ok := errors.AsType[*where.Error](err); ok {
		for _, line := range fault.Pointer() {
			fmt.Fprintln(c.stderr, " ", line)
		}
	}
	if _, ok := errors.AsType[usageError](err); ok || errors.Is(err, formats.ErrSelection) {
		return exitUsage
	}
	return exitFailure
}

// withHints words an error, and then the flags that would get past it.
func withHints(err error) string {
	message := errkind.Explain(err)
	if _, ok := errors.AsType[*compressed.LimitError](err); ok && !strings.Contains(message, "--spool-limit") {
		message += "; --spool-limit raises it"
	}
	return message
}

func isClosedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232) // Windows' own numbers
	return errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
}
