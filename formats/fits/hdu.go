package fits

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/model"
)

// walker goes from header to header, and describes each HDU.
type walker struct {
	file   io.ReaderAt
	size   int64
	source *model.Source

	vars   []*model.Variable
	labels []label
	notes  []string
}

// walk returns why it could not reach the last HDU's end.
func (w *walker) walk(ctx context.Context) error {
	budget := int64(maxAllHeaderBytes)
	for offset := int64(0); ctx.Err() == nil; {
		index := len(w.vars)
		if found, err := w.startsHDU(offset); !found {
			return err
		}
		u, err := readHDU(w.file, w.size, offset, min(budget, maxHeaderBytes))
		if err != nil {
			return fmt.Errorf("HDU %d: %w", index, err)
		}
		budget -= u.start - offset
		v := u.variable(w.source)
		model.RefuseSizeless(v, w.size)
		w.vars, w.labels = append(w.vars, v), append(w.labels, u.label())
		if u.size > 0 && u.size > w.size-u.start {
			return model.Errorf(model.ErrTruncated, "HDU %d has %d bytes of data from byte %d on, but the file ends at byte %d: it is truncated",
				index, u.size, u.start, w.size)
		}
		offset = u.start + padded(u.size)
	}
	return nil
}

func padded(size int64) int64 { return (size + blockSize - 1) / blockSize * blockSize }

// startsHDU reports whether a header, perhaps cut short, starts at an offset.
// Anything else may follow the last HDU (FITS 4.0, section 3.5).
func (w *walker) startsHDU(offset int64) (bool, error) {
	buffer := make([]byte, min(max(w.size-offset, 0), 8))
	if len(buffer) > 0 {
		if n, err := w.file.ReadAt(buffer, offset); n < len(buffer) {
			return false, err
		}
	}
	start := string(buffer)
	switch {
	case offset == 0 && !strings.HasPrefix("SIMPLE  ", start):
		return false, model.Errorf(model.ErrMalformed, "it does not start with the keyword SIMPLE, as a FITS file does")
	case offset == 0 || start != "" && strings.HasPrefix("XTENSION", start):
		return true, nil
	case strings.Trim(start, " \r\n\x00") != "":
		w.notes = append(w.notes, fmt.Sprintf("the %d bytes after HDU %d are no extension, and are not read", w.size-offset, len(w.vars)-1))
	}
	return false, nil
}

// hdu is a header and the place of its data.
type hdu struct {
	*header
	primary     bool
	bitpix      int64
	axes        []int64 // NAXIS1 first
	extra       int64   // PCOUNT
	groups      int64   // GCOUNT
	start, size int64   // of the data, without padding
}

var pixelTypes = map[int64]*datatype.Type{
	8: datatype.Uint8, 16: datatype.Int16, 32: datatype.Int32, 64: datatype.Int64,
	-32: datatype.Float32, -64: datatype.Float64,
}

func readHDU(file io.ReaderAt, size, offset, budget int64) (u *hdu, err error) {
	u = &hdu{primary: offset == 0, groups: 1}
	if u.header, u.start, err = readHeader(file, size, offset, budget); err != nil {
		return nil, err
	}
	if u.bitpix, err = u.integer("BITPIX"); err != nil {
		return nil, err
	}
	if pixelTypes[u.bitpix] == nil {
		return nil, model.Errorf(model.ErrMalformed, "BITPIX is %d, which is none of 8, 16, 32, 64, -32 and -64", u.bitpix)
	}
	if u.axes, err = u.lengths("NAXIS"); err != nil {
		return nil, err
	}
	return u, u.measure()
}

// lengths reads a count and the keywords that it numbers, as NAXIS and NAXISn.
func (h *header) lengths(key string) ([]int64, error) {
	n, err := h.upTo999(key)
	axes := make([]int64, n)
	for i := 0; i < n && err == nil; i++ {
		axes[i], err = h.count(fmt.Sprint(key, i+1))
	}
	return axes, err
}

func (h *header) upTo999(key string) (int, error) {
	n, err := h.count(key)
	if n > maxAxes {
		return 0, model.Errorf(model.ErrMalformed, "%s is %d, more than the limit of %d", key, n, maxAxes)
	}
	return int(n), err
}

// measure finds the size of the data (FITS 4.0, equations 1, 2 and 4).
func (u *hdu) measure() (err error) {
	if len(u.axes) == 0 {
		return nil
	}
	axes := u.axes
	if u.isGroups() {
		axes = axes[1:]
	}
	if !u.primary || u.isGroups() {
		if u.extra, err = u.countOr("PCOUNT", 0); err != nil {
			return err
		}
		if u.groups, err = u.countOr("GCOUNT", 1); err != nil {
			return err
		}
	}
	values, ok1 := checked.Product(axes...)
	values, ok2 := checked.Add(values, u.extra)
	size, ok3 := checked.Product(values, u.groups, pixelTypes[u.bitpix].Size())
	if !ok1 || !ok2 || !ok3 {
		return model.Errorf(model.ErrMalformed, "the size that its header gives overflows 64 bits")
	}
	u.size = size
	return nil
}

func (u *hdu) isGroups() bool {
	return u.primary && u.values["GROUPS"] == true && len(u.axes) > 0 && u.axes[0] == 0
}

func (u *hdu) label() label {
	l := label{name: u.text("EXTNAME"), version: 1}
	if l.name == "" && u.primary {
		l.name = "PRIMARY"
	}
	if n, ok := asInteger(u.values["EXTVER"]); ok {
		l.version = n
	}
	return l
}

// variable describes the HDU, with a refusal if it cannot be read.
func (u *hdu) variable(source *model.Source) *model.Variable {
	v := &model.Variable{Type: pixelTypes[u.bitpix], Rep: datatype.External32, Source: source, Offset: u.start}
	refuse := func(detail, message string) {
		v.Detail, v.Refusal = detail, model.Errorf(model.ErrUnsupported, "%s", message)
	}
	switch extension := strings.ToUpper(u.text("XTENSION")); {
	case u.primary && u.values["SIMPLE"] == false:
		refuse("nonstandard", "its header says SIMPLE = F, so its data follows no known rule")
	case u.isGroups():
		refuse("random groups", "it holds random groups, which dtio does not read: export them as a binary table")
	case len(u.axes) == 0:
		v.Detail, v.Dims = "header only", []model.Dim{{}}
		v.Refusal = model.Errorf(model.ErrSelection, "this HDU is a header without data (NAXIS = 0)")
	case extension == "BINTABLE" && u.values["ZIMAGE"] == true:
		refuse("tile-compressed image", "it is a tile-compressed image ("+u.text("ZCMPTYPE")+"), which dtio does not read: unpack it with funpack")
		u.listCompressedImage(v)
	case extension == "BINTABLE" && u.values["ZTABLE"] == true:
		refuse("tile-compressed table", "it is a tile-compressed table, which dtio does not read: unpack it with funpack")
	case u.groups != 1:
		refuse("extension "+extension, fmt.Sprintf("it has GCOUNT = %d, and only 1 can be read", u.groups))
	case u.primary, extension == "IMAGE", extension == "IUEIMAGE":
		v.Detail, v.Refusal = "image", u.image(v)
	case extension == "BINTABLE", extension == "A3DTABLE":
		v.Detail, v.Refusal = "binary table", u.table(v, u.binaryColumn)
	case extension == "TABLE":
		v.Detail, v.Refusal = "ASCII table", u.table(v, u.asciiColumn)
	default:
		refuse("extension "+extension, fmt.Sprintf("it is an extension of type %q, which is neither an image nor a table", extension))
	}
	if v.Attrs == nil {
		v.Attrs = attrs(u.cards)
	}
	return v
}

func (u *hdu) image(v *model.Variable) (err error) {
	v.Dims, v.Unit = imageDims(u.axes), u.text("BUNIT")
	v.Coding, err = u.coding(v.Type, scaling{"BSCALE", "BZERO", "BLANK"}, "")
	return err
}

// listCompressedImage shows the image's type and shape, not those of the table
// that holds its tiles.
func (u *hdu) listCompressedImage(v *model.Variable) {
	bitpix, _ := asInteger(u.values["ZBITPIX"])
	if axes, err := u.lengths("ZNAXIS"); err == nil && pixelTypes[bitpix] != nil {
		v.Type, v.Dims = pixelTypes[bitpix], imageDims(axes)
	}
}

func imageDims(axes []int64) []model.Dim {
	dims := dimsOf(axes)
	slices.Reverse(dims)
	return dims
}

func dimsOf(shape []int64) []model.Dim {
	dims := make([]model.Dim, len(shape))
	for i, n := range shape {
		dims[i].Len = n
	}
	return dims
}
