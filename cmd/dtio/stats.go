package main

import (
	"context"
	"errors"
	"slices"

	"github.com/dtio/dtio/internal/cli/listing"
	"github.com/dtio/dtio/internal/cli/stats"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/model"
)

type statsCommand struct {
	File string `arg:"" help:"The file, or - for standard input."`
	JSON bool   `help:"Print JSON, with every digit."`
	selectionFlags
}

func (statsCommand) Help() string {
	return `The count is of the values that are not null, NaNs among them. Min, max, mean and sum leave NaNs out.

Examples:

	dtio stats sst.nc --var sst --sel lat=-15:15
	dtio stats catalogue.fits --columns mag --json`
}

func (cmd *statsCommand) Run(ctx context.Context, c *console) error {
	file, err := cmd.open(ctx, c, cmd.File)
	if err != nil {
		return err
	}
	defer file.close(c)
	tables, err := cmd.tables(ctx, c, file)
	if err != nil {
		return err
	}
	summaries, progress := []stats.Summary{}, c.progress("reading")
	for i, table := range tables {
		more, err := stats.Scan(ctx, table, func(f float64) { progress((float64(i) + f) / float64(len(tables))) })
		if err := file.outcome(err); err != nil {
			return err
		}
		summaries = slices.Concat(summaries, more)
	}
	c.endProgress()
	if cmd.JSON {
		return display.WriteJSON(c.stdout, summaries)
	}
	return c.print(listing.Stats(summaries)...)
}

// tables returns the selection as one table or, since summaries need no common
// dimensions, as one for each variable.
func (cmd *statsCommand) tables(ctx context.Context, c *console, file *file) ([]*model.Table, error) {
	selection := cmd.selection()
	table, err := c.selectTable(ctx, file, selection)
	if errors.Is(err, model.ErrSelection) && slices.ContainsFunc(cmd.Var, model.IsPattern) {
		return c.selectTables(ctx, file, selection)
	}
	if len(cmd.Var) < 2 || !errors.Is(err, model.ErrSelection) {
		return []*model.Table{table}, err
	}
	tables := make([]*model.Table, len(cmd.Var))
	for i, name := range cmd.Var {
		selection.Vars = []string{name}
		if tables[i], err = c.selectTable(ctx, file, selection); err != nil {
			return nil, err
		}
	}
	return tables, nil
}
