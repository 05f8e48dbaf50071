//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/internal/testkit/pagecache"
	"github.com/dtio/dtio/mmapio"
	"github.com/dtio/dtio/segment"
)

// fill writes a file of big-endian int32, each of them 1.
func fill(path string, mebibytes int64) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	chunk := slices.Repeat([]byte{0, 0, 0, 1}, 1<<18)
	for i := int64(0); i < mebibytes && err == nil; i++ {
		_, err = f.Write(chunk)
	}
	return errors.Join(err, f.Sync(), f.Close())
}

// compareScans scans two files, each in a process of its own.
func compareScans(ctx context.Context, dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	defer table.Flush()
	fmt.Fprint(table, "scan, file MiB\tms\tpeak resident MiB\t\n")
	path := filepath.Join(dir, "scan")
	defer os.Remove(path)
	for _, size := range []int64{*scanMiB, 10 * *scanMiB} {
		if err := fill(path, size); err != nil {
			return err
		}
		best, most := time.Duration(math.MaxInt64), int64(0)
		for range *rounds {
			var sum, took, peak int64
			output, err := exec.CommandContext(ctx, self, "scanner", path).CombinedOutput()
			if _, scanErr := fmt.Sscan(string(output), &sum, &took, &peak); err != nil || scanErr != nil || sum != size<<20/32 {
				return fmt.Errorf("the scan went wrong: %s", output)
			}
			best, most = min(best, time.Duration(took)), max(most, peak)
		}
		fmt.Fprintf(table, "%d\t%s\t%.1f\t\n", size, milliseconds(best), float64(most)/(1<<20))
	}
	return nil
}

// scanner sums one field of a file of 32-byte records. It prints the sum, the
// nanoseconds that it took and its peak of resident bytes.
func scanner(ctx context.Context, path string) error {
	began := time.Now()
	f, err := mmapio.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	field, err := datatype.Resized(datatype.Int32, 0, 32)
	if err != nil {
		return err
	}
	view, err := fileview.New(f, 0, datatype.Int32, field, datatype.External32, fileview.WithStreaming())
	if err != nil {
		return err
	}
	sum, err := sumOf(view.Cursor(ctx))
	if err != nil {
		return err
	}
	took := time.Since(began)
	peak, err := pagecache.Peak()
	fmt.Println(sum, took.Nanoseconds(), peak)
	return err
}

func sumOf(cursor *fileview.Cursor) (sum int64, err error) {
	batch := make([]int32, 1<<18)
	dst, err := segment.BufferOf(batch)
	for err == nil {
		var n int64
		n, err = cursor.ReadValues(dst)
		for _, value := range batch[:n/4] {
			sum += int64(value)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return sum, err
}
