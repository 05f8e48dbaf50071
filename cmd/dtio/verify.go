package main

import (
	"context"
	"fmt"

	"github.com/dtio/dtio/checkpoint"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
)

type verifyCommand struct {
	Files []string `arg:"" name:"file" help:"Checkpoints or FITS files."`
}

func (verifyCommand) Help() string {
	return `Compares the header and every chunk with its checksum, names each damaged variable and byte range, and exits with 1 if there is one. In a FITS file it compares each HDU with its CHECKSUM and DATASUM, and also exits with 1 if no HDU has either.

Examples:

	dtio verify run/heat-000200.nc
	dtio verify run/*.nc
	dtio verify image.fits.fz`
}

func (cmd *verifyCommand) Run(ctx context.Context, c *console) error {
	failed, kind := 0, "checkpoints"
	for _, name := range cmd.Files {
		isFITS, err := c.verifyFITS(ctx, name)
		if isFITS {
			kind = "files"
		} else {
			err = c.verify(ctx, name)
		}
		if len(cmd.Files) == 1 || ctx.Err() != nil {
			return err
		}
		if err != nil {
			c.say(errkind.Explain(err))
			failed++
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d %s failed", failed, len(cmd.Files), kind)
	}
	return nil
}

func (c *console) verify(ctx context.Context, name string) error {
	if err := blob.CheckScheme(name); err != nil {
		return err
	}
	file, err := checkpoint.Open(ctx, name, checkpoint.WithRemote(c.remote))
	if err != nil {
		return err
	}
	defer file.Close()
	report, err := file.Verify(ctx)
	if err == nil {
		return c.print(fmt.Sprintf("%s: ok, %s, %s", display.Escape(blob.Redact(name)),
			display.Count(int64(report.Variables), "variable"), display.Bytes(report.Bytes)))
	}
	if report != nil && len(report.Damage) > 1 {
		for _, damage := range report.Damage[1:] { // err names the first
			c.say(damage.Error())
		}
	}
	return err
}
