package main

import (
	"context"
	"slices"

	"github.com/dtio/dtio/internal/cli/listing"
	"github.com/dtio/dtio/internal/display"
)

type infoCommand struct {
	File  string   `arg:"" help:"The file or URL, or - for standard input."`
	JSON  bool     `help:"Print everything as JSON."`
	All   bool     `short:"a" help:"Print every variable and attribute, however long that gets."`
	Var   []string `placeholder:"NAME" help:"Print only these variables, in full."`
	Group string   `placeholder:"PATH" help:"Print only this group, and those within it."`
	inputFlags
}

func (infoCommand) Help() string {
	return `Reads only headers. A long listing is shortened to a few screens, and says what it leaves out.

Examples:

	dtio info sst.nc
	dtio info image.fits --var SCI
	dtio info granule.h5 --group gt1l
	dtio info run.dat --json`
}

func (cmd *infoCommand) Run(ctx context.Context, c *console) error {
	file, err := cmd.open(ctx, c, cmd.File)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := listing.Describe(file.Dataset, listing.Scope{Group: cmd.Group, Vars: cmd.Var, Brief: !cmd.All && !cmd.JSON})
	if err != nil {
		return err
	}
	info.Size, info.IsFolder, info.Compression = file.size, file.isFolder, file.compression
	for _, text := range slices.Concat(file.Header().Notes, file.ReadNotes()) {
		c.note(text)
	}
	if cmd.JSON {
		c.endProgress()
		return display.WriteJSON(c.stdout, info)
	}
	return c.print(info.Lines(cmd.All || len(cmd.Var) > 0)...)
}
