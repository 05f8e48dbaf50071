package dtio

import (
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats/raw"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/input"
	"github.com/dtio/dtio/internal/model"
)

// An Option changes how [Open] reads a file. Those from [WithDType] to
// [WithOffset] describe a file of bare values, or each record of a Fortran file.
type Option func(*config)

type config struct {
	input.Options
	many model.Inputs
}

func newConfig(opts []Option) *config {
	c := new(config)
	for _, opt := range opts {
		opt(c)
	}
	return c
}

func describe(opt raw.Option) Option { return func(c *config) { c.Layout = append(c.Layout, opt) } }

// WithFormat overrules detection with "netcdf", "zarr", "hdf5", "fits", "npy", "npz", "fortran" or "raw".
// With "raw", bytes that only happen to begin like gzip or zstd are read as they
// are, unless the file's name ends in .gz or .zst.
func WithFormat(name string) Option { return func(c *config) { c.Format = name } }

// WithSpoolLimit sets how many bytes may go to a temporary file, as standard
// input and compressed data other than seekable zstd do. The default is 32 GiB.
// A scan also uses one where chunks or Fortran order cut across its rows.
func WithSpoolLimit(bytes int64) Option { return func(c *config) { c.SpoolLimit = bytes } }

// WithMemory sets the budget for the buffers of a conversion or a loop over
// [Batches]. The default is 128 MiB. What a scan needs beyond it goes to a
// temporary file, within the spool limit.
func WithMemory(bytes int64) Option { return func(c *config) { c.Memory = bytes } }

// A Remote reaches URLs. It is a *Client of package remote, which this package
// does not import, so that a program that reads only files links no HTTP.
type Remote interface{ blob.Linked }

// WithRemote lets a name be an http, https, s3 or gs URL as well as a path.
func WithRemote(r Remote) Option { return func(c *config) { c.Network = blob.NetworkOf(r) } }

// WithDType gives the values' type as numpy names it: ">f4", "int16", "S8".
func WithDType(name string) Option { return describe(raw.WithDType(name)) }

// WithType gives the layout of one item, in place of a dtype. The members of a
// record become the columns of a table.
func WithType(t *datatype.Type) Option { return describe(raw.WithType(t)) }

// WithRep gives the representation of the values. By default a raw file is
// native, and a Fortran record is packed in the byte order of its markers.
func WithRep(rep datatype.Rep) Option { return describe(raw.WithRep(rep)) }

// WithShape gives the lengths of the dimensions. One may be -1, for as many as fit.
func WithShape(lengths ...int64) Option { return describe(raw.WithShape(lengths...)) }

// WithOrder says whether the last dimension varies fastest, as in C and by
// default, or the first, as in Fortran. Reads give C order either way.
func WithOrder(order datatype.Order) Option { return describe(raw.WithOrder(order)) }

// WithOffset gives the number of bytes before the first value.
func WithOffset(bytes int64) Option { return describe(raw.WithOffset(bytes)) }
