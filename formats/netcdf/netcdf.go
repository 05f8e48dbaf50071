// Package netcdf reads and writes NetCDF classic files: CDF-1, CDF-2 (64-bit
// offsets) and CDF-5 (64-bit data). Most programs read them through dtio.Open.
//
// Values are decoded by the CF conventions: scale_factor and add_offset,
// _Unsigned, _FillValue, missing_value, the valid range, and units such as
// "days since 1900-01-01". A char variable is an array of strings along its
// last dimension. NetCDF-4 is HDF5, which package formats/hdf5 reads.
package netcdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// A checkpoint is a NetCDF file with this attribute, and with bookkeeping under
// other names of this prefix.
const (
	checkpointAttr   = "dtio_checkpoint"
	checkpointPrefix = "dtio_"
)

// Open reads the header of a file of the given size. The name appears in
// messages. The caller keeps r open while the dataset is in use.
func Open(ctx context.Context, name string, r io.ReaderAt, size int64) (*formats.Dataset, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	file, err := cdf.Parse(r, size)
	if err != nil {
		return nil, classify(fmt.Errorf("%s: %w", name, err))
	}
	r, err = verifying(name, r, size, file)
	if err != nil {
		return nil, err
	}
	h := model.Header{Name: name, Format: "netcdf", Detail: file.Version.String(), Attrs: decodeAttrs(file.Attrs), Coordinates: true}
	h.Notes = noteUncounted(file, r, size)
	for _, d := range file.Dims {
		dim := model.Dim{Name: value.UTF8([]byte(d.Name)), Len: d.Len}
		if d.Len == 0 {
			dim.Len, dim.Unlimited = file.Records, true
		}
		h.Dims = append(h.Dims, dim)
	}
	source, checkpoint := storage.NewSource(r, size), isCheckpoint(h.Attrs)
	for i := range file.Vars {
		v := describe(file, &file.Vars[i], h.Dims, source)
		v.Incidental = checkpoint && strings.HasPrefix(v.Name, checkpointPrefix)
		h.Vars = append(h.Vars, v)
	}
	// Every bit pattern in a checkpoint is a value, so it has no default fills.
	applyConventions(h.Vars, !checkpoint)
	return (*formats.Dataset)(model.NewDataset(h)), nil
}

// applyConventions has the numeric variables decoded by their CF attributes.
func applyConventions(vars []*model.Variable, defaultFill bool) {
	names, attrs := make([]string, len(vars)), make(map[string]value.Attrs, len(vars))
	for i, v := range slices.Backward(vars) {
		names[i], attrs[v.Name] = v.Name, v.Attrs
	}
	group := cf.NewGroup(func(name string) value.Attrs { return attrs[name] }, func() []string { return names })
	for _, v := range vars {
		if v.Kind != value.Number {
			continue
		}
		rules := cf.Variable{Name: v.Name, Type: v.Type, DefaultFill: defaultFill, Group: group}
		for _, d := range v.Dims {
			rules.Dims = append(rules.Dims, d.Name)
		}
		v.Unit, v.Coding = rules.InheritedUnits(v.Attrs), rules.Coding
	}
}

func isCheckpoint(attrs value.Attrs) bool {
	_, ok := attrs.Get(checkpointAttr)
	return ok
}

// classify gives an error of the header codec its kind.
func classify(err error) error {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errkind.Errorf(errkind.ErrTruncated, "%w", err)
	case errors.Is(err, cdf.ErrLimit):
		return errkind.Errorf(errkind.ErrUnsupported, "%w", err)
	case errors.Is(err, cdf.ErrFormat):
		return errkind.Errorf(errkind.ErrMalformed, "%w", err)
	}
	return err
}

// describe says where a variable's values lie.
func describe(file *cdf.Header, stored *cdf.Var, dims []model.Dim, source *storage.Source) *model.Variable {
	v := &model.Variable{
		Name: value.UTF8([]byte(stored.Name)), Attrs: decodeAttrs(stored.Attrs),
		Type: stored.Type.Basic(), Rep: datatype.External32, Source: source, Offset: stored.Begin,
		Dims: make([]model.Dim, len(stored.Dims)), Strides: make([]int64, len(stored.Dims)),
	}
	stride := stored.Type.Size()
	for i, id := range slices.Backward(stored.Dims) {
		v.Dims[i], v.Strides[i] = dims[id], stride
		stride *= dims[id].Len
	}
	if file.IsRecord(stored) {
		v.Strides[0] = file.RecordSize
	}
	if stored.Type == cdf.Char {
		v.Kind, v.Width = value.Text, 1
		// Characters along the record dimension lie apart, so each is a string.
		if last := len(v.Dims) - 1; last >= 0 && !v.Dims[last].Unlimited {
			return model.JoinCharacters(v)
		}
	}
	return v
}
