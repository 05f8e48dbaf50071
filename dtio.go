// Package dtio reads arrays from scientific files: NetCDF classic, FITS, NumPy's
// .npy and .npz, Fortran unformatted and bare values, each also inside gzip or
// zstd.
//
//	ds, err := dtio.Open("oisst_19811231.nc")   // and ds.Close()
//	sst, err := ds.Array("sst")
//	box, err := sst.Slice("0,0,45,100:105")
//	values, err := dtio.Read[float32](ctx, box) // decoded, in C order
//
// [Open] reads only the header. A slice becomes an MPI datatype, the datatype a
// view of the file, and [Read] one copy through that view, so a read touches
// only the part of the file that holds its values.
//
// Package [formats] describes datasets and arrays, with selection by coordinate
// and the kinds of error. The packages below it write files, and
// formats/arrowio makes Arrow records and Parquet. For layouts of your own, see
// packages datatype, segment and fileview.
package dtio

import (
	"cmp"
	"context"
	"io"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/fits"
	"github.com/dtio/dtio/formats/fortran"
	"github.com/dtio/dtio/formats/netcdf"
	"github.com/dtio/dtio/formats/npy"
	"github.com/dtio/dtio/formats/raw"
	"github.com/dtio/dtio/internal/input"
	"github.com/dtio/dtio/internal/model"
)

type (
	// A Dataset is an open file.
	Dataset = formats.Dataset
	// An Array is a variable or a column of a dataset, or a part of one.
	Array = formats.Array
	// A Table is arrays that share their dimensions, beside their coordinates.
	Table = formats.Table
)

// Open opens the file at a path, or standard input for "-". The format comes
// from the file's contents, whatever its name. A format that is recognised but
// not read, such as HDF5 or Parquet, gives a [*FormatError].
func Open(name string, opts ...Option) (*Dataset, error) {
	return OpenContext(context.Background(), name, opts...)
}

// OpenContext is [Open] with a context, which can stop the decompression of a
// large file. It has no bearing on the dataset once that is open.
func OpenContext(ctx context.Context, name string, opts ...Option) (*Dataset, error) {
	c := newConfig(opts)
	in, err := input.Open(ctx, name, c.input)
	if err != nil {
		return nil, err
	}
	return c.open(ctx, in)
}

// OpenReader is [OpenContext] for the first size bytes of r, which must allow
// concurrent calls and stay open while the dataset is. The name appears in messages.
func OpenReader(ctx context.Context, name string, r io.ReaderAt, size int64, opts ...Option) (*Dataset, error) {
	c := newConfig(opts)
	in, err := input.FromReader(ctx, name, r, size, c.input)
	if err != nil {
		return nil, err
	}
	return c.open(ctx, in)
}

// open hands in to the dataset, or closes it.
func (c *config) open(ctx context.Context, in *input.File) (*Dataset, error) {
	ds, err := c.parse(ctx, in)
	if err != nil {
		in.Close()
		return nil, err
	}
	(*model.Dataset)(ds).OnClose(in)
	(*model.Dataset)(ds).LimitSpool(c.input.SpoolLimit)
	return ds, nil
}

func (c *config) parse(ctx context.Context, in *input.File) (*Dataset, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	format := c.format
	if format == "" {
		format = input.Detect(in.Reader, in.Size)
	}
	if _, refused := refusals[format]; refused && c.format == "" {
		return nil, &FormatError{in.Name, format}
	}
	switch format = cmp.Or(formatAliases[format], format); {
	case format == "" && c.layout == nil:
		return nil, model.Errorf(model.ErrSelection, "%s: the format is not recognised as NetCDF, FITS, NumPy or Fortran%s; "+
			"if its %d bytes are bare values, describe them, as with --dtype '>f4' --shape 180,360", in.Name, input.Hint(in.Reader, in.Size), in.Size)
	case format == "" || format == "raw":
		return raw.Open(ctx, in.Name, in.Reader, in.Size, c.layout...)
	case format == "fortran":
		return fortran.Open(ctx, in.Name, in.Reader, in.Size, c.layout...)
	case format != "netcdf" && format != "fits" && format != "npy":
		return nil, model.Errorf(model.ErrSelection, "%q is not one of the formats netcdf, fits, npy, npz, fortran and raw", format)
	case c.layout != nil:
		return nil, model.Errorf(model.ErrSelection, "%s: a file in the format %s describes its own values, so it takes no "+
			"--dtype, --type, --shape, --order, --offset or --datarep; --from raw reads its bare bytes", in.Name, format)
	case format == "netcdf":
		return netcdf.Open(ctx, in.Name, in.Reader, in.Size)
	case format == "fits":
		return fits.Open(ctx, in.Name, in.Reader, in.Size)
	}
	return npy.Open(ctx, in.Name, in.Reader, in.Size, npy.WithSpoolLimit(c.input.SpoolLimit))
}

// formatAliases are the other words that name a parser.
var formatAliases = map[string]string{"nc": "netcdf", "npz": "npy", "bin": "raw"}
