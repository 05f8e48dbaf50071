package fits

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
)

// hdu is a header and the place of its data.
type hdu struct {
	*header
	primary     bool
	bitpix      int64
	axes        []int64 // NAXIS1 first
	extra       int64   // PCOUNT
	groups      int64   // GCOUNT
	offset      int64   // of the header
	start, size int64   // of the data, without padding
	file        io.ReaderAt
	fileSize    int64
}

// isCut reports whether the file ends before the HDU's data does.
func (u *hdu) isCut() bool { return u.size > 0 && u.size > u.fileSize-u.start }

var pixelTypes = map[int64]*datatype.Type{
	8: datatype.Uint8, 16: datatype.Int16, 32: datatype.Int32, 64: datatype.Int64,
	-32: datatype.Float32, -64: datatype.Float64,
}

func readHDU(file io.ReaderAt, size, offset, budget int64) (*hdu, error) {
	h, start, err := readHeader(file, size, offset, budget)
	if err != nil {
		return nil, err
	}
	u := &hdu{header: h, primary: offset == 0, groups: 1, offset: offset, start: start, file: file, fileSize: size}
	u.bitpix, u.axes, err = h.pixels("BITPIX", "NAXIS")
	if err != nil {
		return nil, err
	}
	return u, u.measure()
}

// pixels reads the keywords that give an array's type and its lengths.
func (h *header) pixels(typeKey, axesKey string) (bitpix int64, axes []int64, err error) {
	bitpix, err = h.integer(typeKey)
	if err != nil {
		return 0, nil, err
	}
	if pixelTypes[bitpix] == nil {
		return 0, nil, errkind.Errorf(errkind.ErrMalformed, "%s is %d, which is none of 8, 16, 32, 64, -32 and -64", typeKey, bitpix)
	}
	axes, err = h.lengths(axesKey)
	return bitpix, axes, err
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
		return 0, errkind.Errorf(errkind.ErrMalformed, "%s is %d, more than the limit of %d", key, n, maxAxes)
	}
	return int(n), err
}

// measure finds the size of the data (FITS 4.0, equations 1, 2 and 4).
func (u *hdu) measure() error {
	if len(u.axes) == 0 {
		return nil
	}
	axes := u.axes
	if u.isGroups() {
		axes = axes[1:]
	}
	if !u.primary || u.isGroups() {
		var extraErr, groupsErr error
		u.extra, extraErr = u.countOr("PCOUNT", 0)
		u.groups, groupsErr = u.countOr("GCOUNT", 1)
		if err := cmp.Or(extraErr, groupsErr); err != nil {
			return err
		}
	}
	values, ok1 := checked.Product(axes...)
	values, ok2 := checked.Add(values, u.extra)
	size, ok3 := checked.Product(values, u.groups, pixelTypes[u.bitpix].Size())
	if !ok1 || !ok2 || !ok3 {
		return errkind.Errorf(errkind.ErrMalformed, "the size that its header gives overflows 64 bits")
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
func (u *hdu) variable(source *storage.Source) *model.Variable {
	v := &model.Variable{Type: pixelTypes[u.bitpix], Rep: datatype.External32, Source: source, Offset: u.start}
	refuse := func(detail, message string) {
		v.Detail, v.Refusal = detail, errkind.Errorf(errkind.ErrUnsupported, "%s", message)
	}
	switch extension := strings.ToUpper(u.text("XTENSION")); {
	case u.primary && u.values["SIMPLE"] == false:
		refuse("nonstandard", "its header says SIMPLE = F, so its data follows no known rule")
	case u.isGroups():
		refuse("random groups", "it holds random groups, which dtio does not read: export them as a binary table")
	case len(u.axes) == 0:
		v.Refusal = headerOnly(v)
	case u.groups != 1:
		refuse("extension "+extension, fmt.Sprintf("it has GCOUNT = %d, and only 1 can be read", u.groups))
	case extension == "BINTABLE" && u.values["ZIMAGE"] == true:
		v.Detail = "tile-compressed image"
		v.Refusal = u.compressedImage(v)
	case extension == "BINTABLE" && u.values["ZTABLE"] == true:
		v.Detail, v.Refusal = "tile-compressed table", u.compressedTable(v)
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

// headerOnly describes an HDU without data, and returns its refusal.
func headerOnly(v *model.Variable) error {
	v.Detail, v.Dims = "header only", []model.Dim{{}}
	return errkind.Errorf(errkind.ErrSelection, "this HDU is a header without data (NAXIS = 0)")
}

func (u *hdu) image(v *model.Variable) (err error) {
	v.Dims, v.Unit, v.World = imageDims(u.axes), u.text("BUNIT"), imageWorld(u.axes)
	v.Coding, err = u.coding(v.Type, imageScaling, "")
	return err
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
