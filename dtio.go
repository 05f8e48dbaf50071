// Package dtio reads arrays from scientific files: NetCDF, HDF5, Zarr, FITS,
// NumPy's .npy and .npz, Fortran unformatted and bare values, each also inside
// gzip, zstd or bzip2.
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
// formats/arrowio reads and writes Arrow and Parquet. Package remote opens URLs. For
// layouts of your own, see packages datatype, segment and fileview.
package dtio

import (
	"context"
	"errors"
	"io"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/input"
)

type (
	// A Dataset is an open file. Its methods are those of [formats.Dataset]
	// ("go doc formats.Dataset"): Names and Array find an array, Select makes a
	// table, and Close ends it.
	Dataset = formats.Dataset

	// An Array is a variable or a column of a dataset, or a part of one. [Read],
	// [ReadMasked] and [Batches] give its values. Its methods are those of
	// [formats.Array] ("go doc formats.Array"):
	//
	//   - Name, Shape, Dims, Len, Type, Units, Attrs and ChunkShape describe it.
	//   - Slice chooses by index with text, Pick with numbers, and Sel by coordinate.
	//   - Coordinate, Columns and Column lead to other arrays.
	//   - Raw and WithoutAttrs change how it is decoded, and Notes says what to know of that.
	Array = formats.Array

	// A Table is arrays that share their dimensions, beside their coordinates. Its
	// methods are those of [formats.Table] ("go doc formats.Table").
	Table = formats.Table
)

// Open opens the file or the Zarr folder at a path, or standard input for "-". The
// format comes from the contents, whatever the name. A format that is recognised
// but not read, such as GRIB or Parquet, gives a [*FormatError].
func Open(name string, opts ...Option) (*Dataset, error) {
	return OpenContext(context.Background(), name, opts...)
}

// OpenContext is [Open] with a context, which can stop the decompression of a
// large file. It has no bearing on the dataset once that is open.
func OpenContext(ctx context.Context, name string, opts ...Option) (*Dataset, error) {
	in, err := input.Open(ctx, name, newConfig(opts).Options)
	if err != nil {
		return nil, err
	}
	return parse(ctx, in)
}

// OpenReader is [OpenContext] for the first size bytes of r, which must allow
// concurrent calls and stay open while the dataset is. The name appears in messages.
func OpenReader(ctx context.Context, name string, r io.ReaderAt, size int64, opts ...Option) (*Dataset, error) {
	in, err := input.FromReader(ctx, name, r, size, newConfig(opts).Options)
	if err != nil {
		return nil, err
	}
	return parse(ctx, in)
}

// parse hands in to the dataset, or closes it.
func parse(ctx context.Context, in *input.File) (*Dataset, error) {
	ds, err := input.Formats.Parse(ctx, in)
	in.Detach()
	if refusal, ok := errors.AsType[*input.Refusal](err); ok {
		return nil, &FormatError{refusal.Name, refusal.Format.Name}
	}
	return (*Dataset)(ds), err
}
