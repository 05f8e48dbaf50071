package main

import (
	"context"
	"fmt"

	"github.com/dtio/dtio/checkpoint"
	"github.com/dtio/dtio/internal/display"
)

type verifyCommand struct {
	Checkpoints []string `arg:"" name:"checkpoint" help:"The checkpoint files."`
}

func (verifyCommand) Help() string {
	return `Compares the header and every chunk with its checksum, names each damaged variable and byte range, and exits with 1 if there is one.

Examples:

	dtio verify run/heat-000200.nc
	dtio verify run/*.nc`
}

func (cmd *verifyCommand) Run(ctx context.Context, c *console) error {
	failed := 0
	for _, name := range cmd.Checkpoints {
		err := c.verify(ctx, name)
		if len(cmd.Checkpoints) == 1 || ctx.Err() != nil {
			return err
		}
		if err != nil {
			c.say(err.Error())
			failed++
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d checkpoints failed", failed, len(cmd.Checkpoints))
	}
	return nil
}

func (c *console) verify(ctx context.Context, name string) error {
	report, err := checkpoint.Verify(ctx, name)
	if err == nil {
		return c.print(fmt.Sprintf("%s: ok, %s, %s", display.Escape(name),
			display.Count(int64(report.Variables), "variable"), display.Bytes(report.Bytes)))
	}
	if report != nil && len(report.Damage) > 1 {
		for _, damage := range report.Damage[1:] { // err names the first
			c.say(damage.Error())
		}
	}
	return err
}
