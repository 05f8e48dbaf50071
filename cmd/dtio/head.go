package main

import (
	"context"

	"github.com/dtio/dtio/internal/cli/listing"
	"github.com/dtio/dtio/internal/model"
)

type headCommand struct {
	File     string `arg:"" help:"The file, or - for standard input."`
	Rows     int64  `short:"n" default:"10" help:"Number of rows."`
	DropNull bool   `help:"Leave out rows where every value is missing."`
	selectionFlags
}

func (headCommand) Help() string {
	return `Reads only the rows that it prints. It rounds float32 to seven digits; "dtio convert FILE - --to csv" is exact.

Examples:

	dtio head sst.nc --var sst --slice 0,45,100:105
	dtio head catalogue.fits --columns ra,dec,mag -n 3
	dtio head grid.bin --dtype '>f4' --shape 180,360`
}

func (cmd *headCommand) Run(ctx context.Context, c *console) error {
	if cmd.Rows < 0 {
		return usagef("-n must not be negative: for the last rows, give a slice such as --slice %d:", cmd.Rows)
	}
	return cmd.withTable(ctx, c, cmd.File, func(t *model.Table) error {
		return listing.Head(ctx, t, cmd.Rows, cmd.DropNull, c.print)
	})
}
