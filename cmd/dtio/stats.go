package main

import (
	"context"

	"github.com/dtio/dtio/internal/cli/listing"
	"github.com/dtio/dtio/internal/cli/stats"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/model"
)

type statsCommand struct {
	Files []string `arg:"" name:"in" help:"The inputs, which may be URLs or patterns such as 'sst_*.nc', or - for standard input."`
	JSON  bool     `help:"Print JSON, with every digit."`
	selectionFlags
}

func (statsCommand) Help() string {
	return `The count is of the values that are not null, NaNs among them. Min, max, mean and sum leave NaNs out.

Examples:

	dtio stats sst.nc --var sst --sel lat=-15:15
	dtio stats catalogue.fits --columns mag --json`
}

func (cmd *statsCommand) Run(ctx context.Context, c *console) error {
	walk, err := cmd.walk(ctx, c, cmd.Files)
	if err != nil {
		return err
	}
	walk.Apart = true // summaries need no common dimensions
	var all stats.Totals
	progress := c.progress("reading")
	err = walk.Rows(ctx, func(tables []*model.Table, input, inputs int) error {
		return all.Add(ctx, tables, func(fraction float64) { progress((float64(input) + fraction) / float64(inputs)) })
	})
	if err != nil {
		return err
	}
	c.endProgress()
	if cmd.JSON {
		return display.WriteJSON(c.stdout, all.Summaries())
	}
	return c.print(listing.Stats(all.Summaries())...)
}
