package main

import (
	"context"
	"strings"

	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
	"github.com/dtio/dtio/internal/wcs"
)

// selectionFlags choose a table from a file.
type selectionFlags struct {
	Group      string    `group:"Selection" placeholder:"PATH" help:"The group of an HDF5 file or a Zarr store in which to look names up."`
	Var        []string  `group:"Selection" placeholder:"NAME" help:"Variables, a FITS HDU, a Fortran record or an .npz member; '*' takes all (default: the group with the most values)."`
	Columns    []string  `group:"Selection" placeholder:"NAME" help:"Columns of a table, by name or by a pattern such as 'FLUX_*'."`
	Coord      []string  `group:"Selection" placeholder:"NAME" help:"Variables to treat as coordinates, such as the wavelengths of a flux."`
	Slice      []string  `group:"Selection" sep:"none" placeholder:"TEXT" help:"By index, as in numpy (0,:,10:20:2) or by name (time=0,lat=10:20)."`
	Sel        []string  `group:"Selection" sep:"none" placeholder:"TEXT" help:"By coordinate value: lat=-15:15,lon=136,time=1981-12-31."`
	Around     *wcs.Cone `group:"Selection" placeholder:"RA,DEC,RADIUS" help:"A circle on the sky, in degrees; the radius may end in arcmin or arcsec. It takes the box of a FITS image that holds it, or the rows of a table within it."`
	World      bool      `group:"Selection" help:"Add the world coordinates of a FITS image as columns."`
	Raw        bool      `group:"Selection" help:"Keep the stored values: no scaling, missing values or times."`
	Times      string    `group:"Selection" placeholder:"FORM" enum:"utc,naive,text" default:"utc" values:"utc,naive,text" help:"Times as utc timestamps (default), naive ones without a zone, or text in the file's own calendar."`
	IgnoreAttr []string  `group:"Selection" placeholder:"NAME" help:"Attributes to set aside in decoding, such as valid_range."`
	inputFlags
}

var timeForms = map[string]value.TimeForm{"utc": value.TimesUTC, "naive": value.TimesNaive, "text": value.TimesText}

func (f *selectionFlags) selection() model.Selection {
	return model.Selection{
		Group: f.Group, Vars: f.Var, Columns: f.Columns, Slice: strings.Join(f.Slice, ","), Sel: strings.Join(f.Sel, ","),
		Around: f.Around, World: f.World,
		Coords: f.Coord, Times: timeForms[f.Times], Raw: f.Raw, IgnoreAttrs: f.IgnoreAttr,
	}
}

// withTable calls use while the file is open.
func (f *selectionFlags) withTable(ctx context.Context, c *console, name string, use func(*model.Table) error) error {
	file, err := f.open(ctx, c, name)
	if err != nil {
		return err
	}
	defer file.close(c)
	table, err := c.selectTable(ctx, file, f.selection())
	if err != nil {
		return err
	}
	return file.outcome(use(table))
}

// withTables is withTable for variables that may differ in their dimensions.
func (f *selectionFlags) withTables(ctx context.Context, c *console, name string, use func([]*model.Table) error) error {
	file, err := f.open(ctx, c, name)
	if err != nil {
		return err
	}
	defer file.close(c)
	tables, err := c.selectTables(ctx, file, f.selection())
	if err != nil {
		return err
	}
	return use(tables)
}

func (c *console) selectTables(ctx context.Context, file *file, selection model.Selection) ([]*model.Table, error) {
	tables, err := file.SelectAll(ctx, selection)
	if err != nil {
		return nil, err
	}
	for _, table := range tables {
		for _, text := range table.Notes() {
			c.note(text)
		}
	}
	return tables, nil
}

func (c *console) selectTable(ctx context.Context, file *file, selection model.Selection) (*model.Table, error) {
	table, err := file.Select(ctx, selection)
	if err != nil {
		return nil, err
	}
	for _, text := range table.Notes() {
		c.note(text)
	}
	return table, nil
}
