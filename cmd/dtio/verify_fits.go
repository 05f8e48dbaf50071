package main

import (
	"bytes"
	"context"
	"fmt"

	"github.com/dtio/dtio/formats/fits"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/input"
	"github.com/dtio/dtio/internal/lazyregexp"
)

var fitsName = lazyregexp.New(`(?i)\.(fits?|fts|fz)(\.\w+)?$`)

// verifyFITS checks a file if it is FITS. One that cannot be opened goes by its name.
func (c *console) verifyFITS(ctx context.Context, name string) (isFITS bool, err error) {
	if err := c.checkInput(name); err != nil {
		return true, err
	}
	in, err := input.Open(ctx, name, input.Options{SpoolLimit: c.spoolLimit, Stdin: c.stdin, Network: c.network()})
	if err != nil {
		return fitsName.MatchString(blob.Redact(name)), err
	}
	defer in.Close()
	// A pipe has now been read to its end, and a checkpoint is never in one.
	isPipe, isNetCDF := in.Store == nil, bytes.HasPrefix(in.Start, []byte("CDF"))
	isFITS = bytes.HasPrefix(in.Start, []byte("SIMPLE  =")) || isPipe || fitsName.MatchString(in.Name) && !isNetCDF
	if in.Reader == nil || !isFITS {
		return false, nil
	}
	report, err := fits.Verify(ctx, in.Name, in.Reader, in.Size)
	if joined, ok := err.(interface{ Unwrap() []error }); ok { //nolint:errorlint // each problem gets a line of its own
		problems := joined.Unwrap()
		for _, problem := range problems[:len(problems)-1] {
			c.say(problem.Error())
		}
		err = problems[len(problems)-1]
	}
	switch {
	case err != nil:
		return true, err
	case report.Checked == 0:
		return true, fmt.Errorf("%s: no HDU has a CHECKSUM or a DATASUM, so there is no checksum to verify", in.Name)
	}
	checked := display.Count(int64(report.HDUs), "HDU")
	if report.Checked < report.HDUs {
		checked = fmt.Sprintf("%d of %s; the others have no checksum", report.Checked, checked)
	}
	return true, c.print(fmt.Sprintf("%s: ok, %s", display.Escape(in.Name), checked))
}
