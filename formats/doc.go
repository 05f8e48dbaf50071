// Package formats is the model that all of dtio's file formats share.
//
// A [Dataset] is an open file, usually from dtio.Open. It holds named arrays:
// NetCDF variables, HDF5 datasets, Zarr arrays, FITS HDUs, the members of an .npz,
// Fortran records. An [Array] describes values and reads none until it is given
// to dtio.Read, so choosing a part of one is cheap however large the file:
//
//	sst, err := ds.Array("sst")
//	box, err := sst.Slice("0,0,45,100:105")            // by index, as in numpy
//	box, err = sst.Sel(ctx, "lat=-15:15,lon=-10:10")   // by coordinate
//
// Values are decoded as their file prescribes: scaled, with missing values as
// nulls and times as timestamps. [Array.Raw] keeps the stored ones.
//
// An array of records, such as a FITS table, has columns, which are arrays too.
//
// A [Table], from [Dataset.Select], is arrays that share their dimensions,
// beside their coordinates. It is what the writers take: the Write functions
// of the packages below this one, and [WriteBin].
//
// Everything here is safe for concurrent use. Every error names the file, and
// most are of one of the kinds [ErrNotFound], [ErrSelection], [ErrMismatch],
// [ErrTruncated], [ErrMalformed], [ErrUnsupported] and [ErrValue].
package formats
