package main

import (
	"context"
	"strings"

	"github.com/dtio/dtio/internal/cli/convert"
	"github.com/dtio/dtio/internal/coord/wcs"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/query"
	"github.com/dtio/dtio/internal/query/reduce"
	"github.com/dtio/dtio/internal/value"
)

// selectionFlags choose a table from one file or many.
type selectionFlags struct {
	Group      string    `group:"Selection" placeholder:"PATH" help:"The group of an HDF5 file or a Zarr store in which to look names up."`
	Var        []string  `group:"Selection" placeholder:"NAME" help:"Variables, a FITS HDU, a Fortran record or an .npz member; '*' takes all (default: those of equal dimensions with the most values)."`
	Columns    []string  `group:"Selection" placeholder:"NAME" help:"Columns of a table, by name or by a pattern such as 'FLUX_*'."`
	Coord      []string  `group:"Selection" placeholder:"NAME" help:"Variables to treat as coordinates, such as the wavelengths of a flux."`
	Slice      []string  `group:"Selection" sep:"none" placeholder:"TEXT" help:"By index, as in numpy (0,:,10:20:2) or by name (time=0,lat=10:20)."`
	Sel        []string  `group:"Selection" sep:"none" placeholder:"TEXT" help:"By coordinate value: lat=-15:15,lon=136,time=1981-12-31."`
	Around     *wcs.Cone `group:"Selection" placeholder:"RA,DEC,RADIUS" help:"A circle on the sky, in degrees; the radius may end in arcmin or arcsec. It takes the box of a FITS image that holds it, or the rows of a table within it."`
	World      bool      `group:"Selection" help:"Add the world coordinates of a FITS image as columns."`
	Raw        bool      `group:"Selection" help:"Keep the stored values: no scaling, missing values or times."`
	Times      string    `group:"Selection" placeholder:"FORM" enum:"utc,naive,text" default:"utc" values:"utc,naive,text" help:"Times as utc timestamps (default), naive ones without a zone, or text in the file's own calendar."`
	IgnoreAttr []string  `group:"Selection" placeholder:"NAME" help:"Attributes to set aside in decoding, such as valid_range."`
	Where      []string  `group:"Selection" sep:"none" placeholder:"EXPR" help:"Keep the rows for which a SQL condition holds: \"mag < 20 and class = 'star'\". In a grid the other values become missing."`

	Join string `group:"Several inputs" placeholder:"DIM" help:"The dimension to join them along (default: the unlimited one, else the time, else the rows). A new name stacks them."`
	Sort string `group:"Several inputs" placeholder:"ORDER" enum:",name,given,coordinate" default:"" values:"name,given,coordinate" help:"Their order in a join: by coordinate (default), by name, or as given."`

	Mean   []string `group:"Reductions" placeholder:"DIM" help:"Take the mean along these dimensions."`
	Sum    []string `group:"Reductions" placeholder:"DIM" help:"Take the sum."`
	Min    []string `group:"Reductions" placeholder:"DIM" help:"Take the least value."`
	Max    []string `group:"Reductions" placeholder:"DIM" help:"Take the greatest value."`
	By     string   `group:"Reductions" placeholder:"PERIOD" values:"year,month,year-month,day" help:"Reduce the time by year, month (1 to 12), year-month or day."`
	Weight string   `group:"Reductions" placeholder:"NAME" values:"area" help:"Weigh a mean or a sum by a variable, or with area by the cosine of the latitude."`
	inputFlags
}

var timeForms = map[string]value.TimeForm{"utc": value.TimesUTC, "naive": value.TimesNaive, "text": value.TimesText}

// walk returns the way through the inputs that paths, URLs and patterns stand for.
func (f *selectionFlags) walk(ctx context.Context, c *console, operands []string) (w query.Walk, err error) {
	w.Query = query.Query{Where: f.condition(), Selection: model.Selection{
		Group: f.Group, Vars: f.Var, Columns: f.Columns, Slice: strings.Join(f.Slice, ","), Sel: strings.Join(f.Sel, ","),
		Around: f.Around, World: f.World,
		Coords: f.Coord, Times: timeForms[f.Times], Raw: f.Raw, IgnoreAttrs: f.IgnoreAttr,
	}}
	if w.Reduce, err = f.reduction(); err != nil {
		return w, err
	}
	options, err := f.options(c)
	if err != nil {
		return w, err
	}
	w.Note, w.Inputs = c.note, model.Inputs{Dim: f.Join, Sort: model.Sort(f.Sort)}
	w.Inputs.Open = func(ctx context.Context, name string) (*model.Dataset, error) {
		file, err := c.open(ctx, name, options)
		if err != nil {
			return nil, err
		}
		return file.Dataset, nil
	}
	w.Inputs.Names, err = convert.Expand(ctx, operands, c.network(), w.Inputs.Sort != model.SortGiven)
	return w, err
}

// condition joins those of several --where flags.
func (f *selectionFlags) condition() string {
	if len(f.Where) < 2 {
		return strings.Join(f.Where, "")
	}
	return "(" + strings.Join(f.Where, ") and (") + ")"
}

func (f *selectionFlags) reduction() (reduce.Options, error) {
	o := reduce.Options{By: f.By, Weight: f.Weight}
	for method, dims := range map[reduce.Method][]string{reduce.Mean: f.Mean, reduce.Sum: f.Sum, reduce.Min: f.Min, reduce.Max: f.Max} {
		if dims != nil && o.Method != "" {
			return o, usagef("--mean, --sum, --min and --max exclude each other: write one result, and reduce that")
		} else if dims != nil {
			o.Method, o.Dims = method, dims
		}
	}
	return o, o.Check()
}
