// Package convert sends tables to the writer of the format that an output's
// name asks for.
package convert

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/arrowio"
	"github.com/dtio/dtio/formats/fits"
	"github.com/dtio/dtio/formats/netcdf"
	"github.com/dtio/dtio/formats/npy"
	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/model"
)

// A Format is a kind of output.
type Format struct {
	// Name is the usual extension, without its dot.
	Name string
	// Codec compresses the whole file.
	Codec compressed.Codec
	// Compression is the codec inside a Parquet or Arrow file or a Zarr store; "" is the default.
	Compression string
}

var (
	names   = []string{"parquet", "arrow", "arrows", "csv", "npy", "nc", "zarr", "fits", "bin"}
	aliases = map[string]string{
		"pq": "parquet", "feather": "arrow", "ipc": "arrow", "netcdf": "nc", "fit": "fits", "fts": "fits", "raw": "bin",
	}
	wholeFileCodecs = map[string]compressed.Codec{"none": compressed.None, "gzip": compressed.Gzip, "zstd": compressed.Zstd}
)

// ChooseFormat returns the format that to names or, if that is empty, the one
// that the output's extension does. The messages speak of the command's flags.
func ChooseFormat(out, to, compression string) (Format, error) {
	codec, plain := compressed.ByExtension(out)
	name := strings.TrimPrefix(filepath.Ext(plain), ".")
	if strings.EqualFold(filepath.Ext(filepath.Clean(out)), ".zarr") { // a shell ends a folder's name with a slash
		name = "zarr"
	}
	if to != "" {
		var named compressed.Codec
		if named, name = compressed.ByExtension(strings.TrimPrefix(to, ".")); named != compressed.None {
			codec = named
		}
	}
	name = strings.ToLower(name)
	f := Format{Name: cmp.Or(aliases[name], name), Codec: codec}
	switch list := strings.Join(names, ", "); {
	case slices.Contains(names, f.Name):
		return f.withCompression(strings.ToLower(compression), out)
	case to != "":
		return f, fmt.Errorf("--to: unknown format %q: the formats are %s", to, list)
	case out == "-":
		return f, fmt.Errorf("standard output has no extension to pick a format: give --to with one of %s", list)
	default:
		return f, fmt.Errorf("%s: the extension picks the output's format, and must be one of %s; or give --to", out, list)
	}
}

func (f Format) withCompression(compression, out string) (Format, error) {
	if f.Name == "zarr" {
		f.Compression = compression
		if f.Codec != compressed.None || out == "-" {
			return f, fmt.Errorf("%s: a Zarr store is a folder, which cannot be piped or compressed whole: name one, such as out.zarr", out)
		}
		return f, nil
	}
	if f.IsTable() && f.Name != "csv" {
		f.Compression = compression
		_, err := arrowio.NewWriter(io.Discard, arrowio.Format(f.Name), arrowio.WithCompression(compression))
		return f, err
	}
	switch codec, ok := wholeFileCodecs[compression]; {
	case compression == "" || ok && codec == f.Codec:
	case !ok:
		return f, fmt.Errorf("--compression: a .%s file takes gzip, zstd or none, not %q", f.Name, compression)
	case out == "-" && f.Codec == compressed.None:
		f.Codec = codec
	default:
		return f, fmt.Errorf("%s: the name and --compression %s disagree: to compress a .%s file, end its name in .gz or .zst", out, compression, f.Name)
	}
	return f, nil
}

// IsTable reports whether the format holds rows, and not arrays.
func (f Format) IsTable() bool { return slices.Contains(names[:4], f.Name) }

// IsGridded reports whether the format holds named arrays with their own dimensions.
func (f Format) IsGridded() bool { return f.Name == "nc" || f.Name == "zarr" }

// IsText reports whether the output is fit for a terminal.
func (f Format) IsText() bool { return f.Name == "csv" && f.Codec == compressed.None }

// writeArrays writes a format that is not a table.
func (f Format) writeArrays(ctx context.Context, w io.Writer, found []*model.Table, rep datatype.Rep) error {
	tables := make([]*formats.Table, len(found))
	for i, t := range found {
		tables[i] = (*formats.Table)(t)
	}
	t := tables[0]
	switch f.Name {
	case "npy":
		return npy.Write(ctx, w, t)
	case "nc":
		return netcdf.WriteAll(ctx, w, tables)
	case "fits":
		return fits.Write(ctx, w, t)
	}
	return formats.WriteBin(ctx, w, t, rep)
}
