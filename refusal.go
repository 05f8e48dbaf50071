package dtio

import "github.com/dtio/dtio/formats"

// A FormatError reports a file that [Open] recognises and does not read. It is
// also a [formats.ErrUnsupported].
type FormatError struct {
	Name string // of the file
	// Format is "hdf5" (which NetCDF-4 is), "hdf4", "grib", "parquet", "arrow",
	// "arrows", "bzip2", "xz" or "tar"; or, for what a failed download leaves,
	// "html", "xml", "lfs" or "empty".
	Format string
}

func (e *FormatError) Error() string { return e.Name + ": " + refusals[e.Format] }

// Unwrap returns [formats.ErrUnsupported].
func (e *FormatError) Unwrap() error { return formats.ErrUnsupported }

// refusals says what each such file is, and the way out.
var refusals = map[string]string{
	"hdf5": "this is an HDF5 file, as NetCDF-4 files are, and dtio reads only classic NetCDF; " +
		"convert a NetCDF-4 file with: nccopy -k cdf5 IN.nc OUT.nc",
	"hdf4":    "this is an HDF4 file, which dtio does not read; convert it to classic NetCDF first",
	"grib":    "this is a GRIB file, which dtio does not read; convert it with: cdo -f nc copy IN OUT.nc",
	"parquet": "this is a Parquet file; package formats/arrowio opens those",
	"arrow":   "this is an Arrow IPC file; package formats/arrowio opens those",
	"arrows":  "this is an Arrow IPC stream; package formats/arrowio opens those",
	"bzip2":   "this is compressed with bzip2, and dtio undoes only gzip and zstd; pipe it through bzip2 -dc",
	"xz":      "this is compressed with xz, and dtio undoes only gzip and zstd; pipe it through xz -dc",
	"tar":     "this is a tar archive; extract its files with tar -xf",
	"html":    "this is an HTML page, not data: a server probably sent a sign-in or error page in its place; download it again",
	"xml":     "this is an XML document, not data: a server may have sent an error in its place; download it again",
	"lfs":     "this is a Git LFS pointer, not the data that it stands for; fetch that with: git lfs pull",
	"empty":   "the file is empty (0 bytes)",
}
