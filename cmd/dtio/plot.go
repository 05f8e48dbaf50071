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
	Files     []string       `arg:"" name:"in... out.png" help:"The inputs, which may be URLs or patterns such as 'sst_*.nc', and last the picture. A - is standard input or output."`
	Histogram bool           `help:"Draw how often the values occur, whatever their dimensions."`
	Cmap      plot.ColourMap `placeholder:"NAME" values:"viridis,magma,inferno,plasma,gray,RdBu,viridis_r,magma_r,inferno_r,plasma_r,gray_r,RdBu_r" help:"The colours: viridis, magma, inferno, plasma, gray or RdBu, with _r to reverse them (default: viridis, or RdBu_r about zero)."`
	Log       bool           `help:"Put the values on a log scale: the colours, the vertical axis or the bins."`
	Range     rangeFlag      `placeholder:"LOW:HIGH" help:"The values that the colours, the vertical axis or the bins span."`
	Title     string         `placeholder:"TEXT" help:"The title, in place of the variable's name."`
	Force     bool           `short:"f" help:"Replace the picture if it exists."`
	selectionFlags
}

func (plotCommand) Help() string {
	return `A selection with two dimensions longer than 1 becomes a heat map, and one with one a line for each variable. Two columns of a table are drawn against each other, as a density if the points crowd. Large maps and lines are sampled; densities and histograms count every row.

Examples:

	dtio plot sst.nc map.png --var sst --slice time=0
	dtio plot sst.nc series.png --var sst --sel lat=0,lon=200
	dtio plot catalogue.fits sky.png --columns ra,dec
	dtio plot catalogue.fits magnitudes.png --columns mag --histogram`
}

func (cmd *plotCommand) Run(ctx context.Context, c *console) error {
	if len(cmd.Files) < 2 {
		return usagef("expected an input and a picture, as in: dtio plot %s out.png", cmd.Files[0])
	}
	path := cmd.Files[len(cmd.Files)-1]
	if ext := filepath.Ext(path); ext != "" && !strings.EqualFold(ext, ".png") {
		return usagef("%s: the picture is a PNG, so its name must end in .png", path)
	}
	// A picture has dates in every calendar, so no note need say that times stay numbers.
	cmd.Times = "text"
	walk, err := cmd.walk(ctx, c, cmd.Files[:len(cmd.Files)-1])
	if err != nil {
		return err
	}
	options := plot.Options{
		Title: cmd.Title, Range: plot.Range(cmd.Range), Log: cmd.Log, ColourMap: cmd.Cmap, Histogram: cmd.Histogram,
		Named: len(cmd.Columns) > 0, Paired: len(cmd.Columns) == 2, Note: c.note,
	}
	return c.target(path, cmd.Force, append(typeFiles(cmd.Type), walk.Inputs.Names...)...).Write(ctx, func(out *output.File) error {
		return walk.Together(ctx, func(tables []*model.Table, _, _ int) error {
			picture, err := plot.Draw(ctx, tables[0], options)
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
