package input

import (
	"context"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/fits"
	"github.com/dtio/dtio/formats/fortran"
	"github.com/dtio/dtio/formats/npy"
	"github.com/dtio/dtio/formats/raw"
	"github.com/dtio/dtio/internal/format/h5"
)

var zipMagic = []Magic{{0, "PK\x03\x04"}, {0, "PK\x05\x06"}}

// Formats is every format that is recognised. Where two rows fit, the first wins.
var Formats = Table{
	{
		Name: "netcdf", Aliases: []string{"nc"}, Title: "NetCDF",
		Magic: []Magic{{0, "CDF\x01"}, {0, "CDF\x02"}, {0, "CDF\x05"}},
		Open:  openNetCDF,
	},
	{
		Name: "hdf5", Aliases: []string{"h5", "nc4", "netcdf4"}, Title: "HDF5",
		// HDF5 may follow a user block, as it does in MATLAB's files.
		Magic: []Magic{{0, h5.Signature}, {512, h5.Signature}, {1024, h5.Signature}, {2048, h5.Signature}},
		Guess: hasLongUserBlock,
		Open:  openHDF5,
	},
	{
		Name: "fits", Title: "FITS",
		Magic: []Magic{{0, "SIMPLE  ="}},
		Open:  Plain(fits.Open),
	},
	{
		Name: "npy", Title: "NumPy",
		Magic: []Magic{{0, "\x93NUMPY"}},
		Open:  openNumPy,
	},
	{
		Name: "zarr", Title: "Zarr", Folders: true,
		Magic: zipMagic, Confirm: isZarrZip, Guess: isZarrDocument,
		Open: openZarr,
	},
	{
		Name:  "npz",
		Magic: zipMagic,
		Open:  openNumPy,
	},

	// The root package links no Arrow, so only the command gives these an opener.
	{Name: "parquet", Magic: []Magic{{0, "PAR1"}}, Refusal: "this is a Parquet file; package formats/arrowio opens those"},
	{Name: "arrow", Magic: []Magic{{0, "ARROW1"}}, Refusal: "this is an Arrow IPC file; package formats/arrowio opens those"},
	{Name: "arrows", Guess: isArrowStream, Refusal: "this is an Arrow IPC stream; package formats/arrowio opens those"},

	{Name: "hdf4", Magic: []Magic{{0, "\x0e\x03\x13\x01"}}, Refusal: "this is an HDF4 file, which dtio does not read; convert it to NetCDF first"},
	{Name: "xz", Magic: []Magic{{0, "\xfd7zXZ\x00"}}, Refusal: "this is compressed with xz, and dtio undoes only gzip, zstd and bzip2; pipe it through xz -dc"},
	{Name: "tar", Magic: []Magic{{257, "ustar"}}, Refusal: "this is a tar archive; extract its files with tar -xf"},
	{Name: "grib", Guess: isGRIB, Refusal: "this is a GRIB file, which dtio does not read; convert it with: cdo -f nc copy IN OUT.nc"},

	// What a failed download leaves.
	{Name: "empty", Guess: func(f *File) bool { return f.Size == 0 }, Refusal: "the file is empty (0 bytes)"},
	{Name: "lfs", Magic: []Magic{{0, "version https://git-lfs"}}, Refusal: "this is a Git LFS pointer, not the data that it stands for; fetch that with: git lfs pull"},
	{Name: "html", Guess: isHTML, Refusal: "this is an HTML page, not data: a server probably sent a sign-in or error page in its place; download it again"},
	{Name: "xml", Guess: isXML, Refusal: "this is an XML document, not data: a server may have sent an error in its place; download it again"},

	// These have no magic number, and so come last.
	{
		Name: "fortran", Title: "Fortran", TakesLayout: true,
		Guess: func(f *File) bool { return fortran.Detect(f.Reader, f.Size) },
		Open: func(ctx context.Context, f *File) (*formats.Dataset, error) {
			return fortran.Open(ctx, f.Name, f.Reader, f.Size, f.Layout...)
		},
	},
	{
		Name: "raw", Aliases: []string{"bin"}, TakesLayout: true,
		Open: func(ctx context.Context, f *File) (*formats.Dataset, error) {
			return raw.Open(ctx, f.Name, f.Reader, f.Size, f.Layout...)
		},
	},
}

func openNumPy(ctx context.Context, f *File) (*formats.Dataset, error) {
	return npy.Open(ctx, f.Name, f.Reader, f.Size, npy.WithSpoolLimit(f.SpoolLimit))
}
