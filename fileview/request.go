package fileview

import (
	"reflect"
	"runtime"

	"github.com/dtio/dtio/comm"
)

// A Request is a collective call that runs in the background.
type Request struct {
	done chan struct{}
	n    int64
	err  error
}

// Start makes a collective read or write in the background, and returns without
// waiting for any other rank. The call must use the Comm that it is given, which
// is the file's own copy of the group. The program goes on using the original:
//
//	request := f.Start(func(c comm.Comm) (int64, error) {
//		return view.WriteAll(ctx, c, src, 0)
//	})
//	// Compute and exchange halos, but leave src as it is.
//	n, err := request.Wait()
//
// Every rank starts the same calls in the same order, and they run one after
// another. A call may use any view or cursor, [File.ReadOrdered] and
// [File.WriteOrdered], but no other collective method of f: those wait for the
// started calls, so within one they return [ErrInvalid].
//
// If the file's Comm is not a [comm.Duplicator], the call ends before Start returns.
func (f *File) Start(call func(c comm.Comm) (int64, error)) *Request {
	r := &Request{done: make(chan struct{})}
	f.mu.Lock()
	earlier := f.requests
	f.requests, r.err = r, f.checkOpen()
	f.mu.Unlock()
	if call == nil {
		r.err = invalid("the call to start is nil")
	}
	run := func(c comm.Comm) {
		defer close(r.done)
		if earlier != nil {
			<-earlier.done
		}
		if r.err == nil {
			r.n, r.err = callInRequest(call, c)
		}
	}
	if f.background == nil {
		run(f.comm)
	} else {
		go run(f.background)
	}
	return r
}

// callInRequest is the frame by which [isInRequest] knows a request's goroutine.
//
//go:noinline
func callInRequest(call func(comm.Comm) (int64, error), c comm.Comm) (int64, error) { return call(c) }

// isInRequest reports whether the caller is within a call that Start runs. Only the
// stack can tell, since such a call has the same File and context as the program.
func isInRequest() bool {
	const deepest = 256
	callers, entry := make([]uintptr, deepest), reflect.ValueOf(callInRequest).Pointer()
	for _, pc := range callers[:runtime.Callers(0, callers)] {
		if function := runtime.FuncForPC(pc - 1); function != nil && function.Entry() == entry {
			return true
		}
	}
	return false
}

func (r *Request) isDone() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// Wait returns the result of the call, once there is one. It may be called again.
func (r *Request) Wait() (int64, error) {
	<-r.done
	return r.n, r.err
}

// Done returns a channel that is closed when Wait would return at once.
func (r *Request) Done() <-chan struct{} { return r.done }
