package writer

import (
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/format/dtype"
	"github.com/dtio/dtio/internal/format/gridded"
	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/value"
)

// An array is one that is to be written, in the host's byte order.
type array struct {
	version int
	name    string
	dims    []string
	shape   []int64
	// chunk is the shape that is compressed, and shard, unless nil, that of a file.
	chunk, shard []int64
	// typ has the Size of an element on its way to a chunk. A string whose length
	// varies travels with as many NULs after it as make it the longest.
	typ   *meta.Type
	codec codec
	attrs value.Attrs
	// fill is the element that an absent chunk stands for. In version 2 it would
	// also mean a missing value, so there it is nil unless it does.
	fill []byte
	// defaultFill is NetCDF's default fill if that is missing, and else nil.
	defaultFill []byte
}

// newArray describes a variable, but for its chunks and shards.
func newArray(v *gridded.Var, o Options) (*array, error) {
	a := &array{version: o.version(), name: v.Name, dims: []string{}, shape: []int64{}, attrs: v.Attrs}
	for _, d := range v.Dims {
		a.dims, a.shape = append(a.dims, d.Name), append(a.shape, d.Len)
	}
	d, err := typeOf(v)
	if err != nil {
		return nil, err
	}
	a.typ = &meta.Type{DType: d}
	shuffled := d.Size
	if v.Type == datatype.Char {
		shuffled = 1
	}
	// The plan has decoded characters, but they are written as characters again.
	if fill, ok := v.Array.Attrs().Get(fillAttr); ok && d.Kind == 'S' {
		a.attrs = append(slices.Clip(a.attrs.Without(fillAttr)), fill)
	}
	if v.DefaultFill {
		a.defaultFill = a.typ.Element(cf.DefaultFill(v.Type))
	}
	a.chooseFill()
	a.codec, err = newCodec(o.Compression, shuffled)
	return a, err
}

func typeOf(v *gridded.Var) (dtype.DType, error) {
	if v.Type != datatype.Char {
		d, err := meta.ParseDType(dtype.Name(v.Type))
		d.Order, _ = hostOrder()
		return d, err
	}
	// xarray makes bytes of characters, unless an attribute gives their encoding.
	_, isEncoded := v.Array.Attrs().Get("_Encoding")
	stored := v.Array.Variable()
	if stored.Kind == value.Text && stored.Type == datatype.Char && !isEncoded && v.Array.Dataset().Header().Coordinates {
		size := max(v.Width, stored.Width)
		if stored.WidthName != "" {
			size = max(size, 2) // it would join single bytes along their last dimension once more
		}
		return dtype.DType{Kind: 'S', Size: size}, nil
	}
	return dtype.DType{Kind: 'O', Size: max(v.Width, 1)}, nil
}
