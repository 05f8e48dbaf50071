package main

import (
	"context"
	"fmt"
	"image/png"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/cli/output"
	"github.com/dtio/dtio/internal/cli/plot"
	"github.com/dtio/dtio/internal/model"
)

type plotCommand struct {
	File  string    `arg:"" help:"The file, or - for standard input."`
	Out   string    `arg:"" name:"out.png" help:"The picture, or - for standard output."`
	Range rangeFlag `placeholder:"LOW:HIGH" help:"The values that the colours or the vertical axis span."`
	Title string    `placeholder:"TEXT" help:"The title, in place of the variable's name."`
	Force bool      `short:"f" help:"Replace the picture if it exists."`
	selectionFlags
}

func (plotCommand) Help() string {
	return `A selection with two dimensions longer than 1 becomes a heat map, and one with one a line. Two columns of a table are drawn against each other. A large array is sampled.

Examples:

	dtio plot sst.nc map.png --var sst --slice time=0
	dtio plot sst.nc series.png --var sst --sel lat=0,lon=200
	dtio plot catalogue.fits sky.png --columns ra,dec`
}

func (cmd *plotCommand) Run(ctx context.Context, c *console) error {
	if ext := filepath.Ext(cmd.Out); ext != "" && !strings.EqualFold(ext, ".png") {
		return usagef("%s: the picture is a PNG, so its name must end in .png", cmd.Out)
	}
	options := plot.Options{Range: plot.Range(cmd.Range), Title: cmd.Title, Paired: len(cmd.Columns) == 2, Note: c.note}
	return c.target(cmd.Out, cmd.Force, append(typeFiles(cmd.Type), cmd.File)...).Write(ctx, func(out *output.File) error {
		return cmd.withTable(ctx, c, cmd.File, func(t *model.Table) error {
			picture, err := plot.Draw(ctx, t.WithTimes(model.TimesUTC), options)
			if err != nil {
				return err
			}
			return png.Encode(out, picture)
		})
	})
}

type rangeFlag plot.Range

func (f *rangeFlag) UnmarshalText(text []byte) error {
	first, second, _ := strings.Cut(string(text), ":")
	low, lowErr := strconv.ParseFloat(first, 64)
	high, highErr := strconv.ParseFloat(second, 64)
	if lowErr != nil || highErr != nil || !(low/2 < high/2) || math.IsInf(low, 0) || math.IsInf(high, 0) {
		return fmt.Errorf("expected two rising numbers, such as -2:30, but got %q", text)
	}
	*f = rangeFlag{low, high}
	return nil
}
