package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// watchSignals returns a context that ends at Ctrl-C or a request to stop, so
// that a command can remove its unfinished output, and the function to leave by.
func watchSignals() (context.Context, func(status int)) {
	// A closed pipe then shows as an error from Write, and cleaning up runs.
	signal.Ignore(syscall.SIGPIPE)

	ctx, cancel := context.WithCancel(context.Background())
	arrived, caught := make(chan os.Signal, 1), make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(arrived, s)
		}
	}
	go func() {
		s := <-arrived
		caught <- s
		cancel()
		// Only a command that waits on a stalled pipe or device takes this long.
		time.Sleep(3 * time.Second)
		dieOf(s)
	}()
	return ctx, func(status int) {
		if status != exitOK && ctx.Err() != nil {
			dieOf(<-caught)
		}
		os.Exit(status)
	}
}

// dieOf ends the process by the signal itself: only then does a shell break
// out of the loop that started it.
func dieOf(s os.Signal) {
	signal.Reset(s)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(time.Second)
	}
	os.Exit(exitFailure)
}
