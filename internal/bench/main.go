// Command bench times dtio for the benchmark suites that compare it with MPICH,
// Open MPI, C and Python. docs/performance.md says how to run them.
//
//	bench pack|read|chunked JOBS.jsonl
//
// For each job it prints the id, the nanoseconds of one call, and the CRC-32 of
// the result.
package main

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"runtime"
	"time"
)

// A job is one line of the input. Each suite uses some of the fields.
type job struct {
	ID               string
	Op, Type         string
	Count            int64
	BufferLen        int `json:"buffer_len"`
	PackedLen        int `json:"packed_len"`
	File, Var, Slice string
	Shape            []int
}

// A suite prepares a job and times it. It returns the bytes that the CRC covers.
type suite func(j job) (nanoseconds float64, result []byte, err error)

var suites = map[string]suite{"pack": timePack, "read": timeRead, "chunked": timeChunked}

func main() {
	if len(os.Args) != 3 || suites[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: bench pack|read|chunked JOBS.jsonl")
		os.Exit(2)
	}
	if err := run(suites[os.Args[1]], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(s suite, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	for jobs := json.NewDecoder(f); jobs.More(); {
		var j job
		if err := jobs.Decode(&j); err != nil {
			return err
		}
		nanoseconds, result, err := s(j)
		if err != nil {
			return fmt.Errorf("%s: %w", j.ID, err)
		}
		fmt.Printf("%s\t%.2f\t%08x\n", j.ID, nanoseconds, crc32.ChecksumIEEE(result))
	}
	return nil
}

// measure returns the least nanoseconds for each call, over five batches of at
// least 2 ms, or as many as take a second. A batch makes n calls.
func measure(batch func(n int) error) (float64, error) {
	runtime.GC() // so that the garbage of the preparation is not collected during a batch
	err := batch(1)
	best := math.Inf(1)
	var spent time.Duration
	for n, counted := 1, 0; counted < 5 && spent < time.Second && err == nil; {
		start := time.Now()
		err = batch(n)
		if took := time.Since(start); took < 2*time.Millisecond {
			n *= 2
		} else {
			best, counted = min(best, float64(took)/float64(n)), counted+1
			spent += took
		}
	}
	return best, err
}
