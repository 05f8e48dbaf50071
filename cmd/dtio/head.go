package main

import (
	"context"

	"github.com/dtio/dtio/internal/cli/listing"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/query"
)

type headCommand struct {
	Files    []string `arg:"" name:"in" help:"The inputs, which may be URLs or patterns such as 'sst_*.nc', or - for standard input."`
	Rows     int64    `short:"n" default:"10" help:"Number of rows."`
	DropNull bool     `help:"Leave out rows where every value is missing."`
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
	walk, err := cmd.walk(ctx, c, cmd.Files)
	if err != nil {
		return err
	}
	head := listing.Head{Rows: cmd.Rows, DropNull: cmd.DropNull, Emit: c.print}
	err = walk.Rows(ctx, func(tables []*model.Table, _, _ int) error {
		if err := head.Add(ctx, tables[0]); err != nil || head.Rows > 0 {
			return err
		}
		return query.ErrEnough
	})
	if err != nil {
		return err
	}
	return head.Flush()
}
