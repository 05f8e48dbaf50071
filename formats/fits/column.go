package fits

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/records"
	"github.com/dtio/dtio/internal/lazyregexp"
	"github.com/dtio/dtio/internal/value"
)

// column is a leaf on its way into a FITS file.
type column struct {
	*records.Leaf
	element
	// These describe a list's items: how many, the most in a row, and their place.
	items, longest, heapStart int64
}

func newColumn(leaf *records.Leaf, isImage bool) (*column, error) {
	c := &column{Leaf: leaf}
	t := leaf.Type
	if c.isList() {
		t = t.Item
		if t.Kind != value.Number || len(t.Shape)+len(leaf.Shape) > 0 {
			return nil, leaf.Errorf(errkind.ErrUnsupported,
				"a FITS cell holds one list of numbers or bools, not %s: leave it out with --columns, or write Parquet", leaf.Type)
		}
	}
	c.choose(leaf, t, isImage)
	return c, nil
}

func (c *column) isList() bool { return c.Type.Kind == value.List }

// see surveys a batch of the column.
func (c *column) see(v *value.Values) error {
	if c.isList() {
		for i := range v.Len {
			c.longest = max(c.longest, int64(v.Offsets[i+1]-v.Offsets[i]))
		}
		v = &v.Children[0]
		c.items += int64(v.Len)
	}
	if c.survey == nil {
		return nil
	}
	return c.survey(v)
}

// descriptorCode is P while every count and offset fits 32 bits.
func descriptorCode(heap int64) byte {
	if heap > math.MaxInt32 {
		return 'Q'
	}
	return 'P'
}

// field returns the column's part of a row, in a table with so many bytes of heap.
func (c *column) field(heap int64) (f records.Field, err error) {
	f = records.Field{Leaf: c.Leaf, Encode: c.encode}
	if !c.isList() {
		f.Place, err = datatype.Contiguous(c.PerRow()*c.units, c.unit)
		return f, err
	}
	code := descriptorCode(heap)
	f.Encode = descriptors[int32](c)
	if code == 'Q' {
		f.Encode = descriptors[int64](c)
	}
	f.Place, err = datatype.Contiguous(2, descriptorTypes[code])
	return f, err
}

// descriptors encodes each list as its count and its offset in the heap.
func descriptors[T int32 | int64](c *column) records.Encoder {
	next, size := T(c.heapStart), T(c.unit.Size())
	return records.Map(2, func(dst []T, v *value.Values, i int) error {
		dst[0], dst[1] = T(v.Offsets[i+1]-v.Offsets[i]), next
		next += dst[0] * size
		return nil
	})
}

func (c *column) bitpix() int64 {
	for bitpix, t := range pixelTypes {
		if t == c.unit {
			return bitpix
		}
	}
	return 0
}

// described has the keywords of a column that stay true whatever its new form.
var described = []string{"TCOMM", "TUCD", "TUTYP", "TLMIN", "TLMAX", "TCTYP", "TCUNI", "TCRVL", "TCRPX", "TCDLT", "TCROT", "TRPOS"}

// numberedForColumn matches the keywords that refer to a column by its number,
// which a choice of columns changes (FITS 4.0, table 22).
var numberedForColumn = lazyregexp.New(
	`^(\d+(C[TURD][A-Z]+|P[CVS]_?|V|S)\d+|T(C[TURD][A-Z]*|P[CVS]?|CD?|V|S)\d+|WCAX\d+|TWCS\d+)(_\d+)?[A-Z]?$`)

func (c *column) addCards(h *cardWriter, number string, heap int64) {
	shape := c.Shape
	switch {
	case c.isList():
		h.addText("TFORM"+number, fmt.Sprintf("%c%c(%d)", descriptorCode(heap), c.code, c.longest))
	case c.code == 'A':
		shape = append(slices.Clip(shape), c.units)
		fallthrough
	default:
		h.addText("TFORM"+number, fmt.Sprintf("%d%c", c.PerRow()*c.units, c.code))
	}
	// Without TDIM, a repeat count of one is a single value.
	if len(shape) > 1 || len(shape) == 1 && shape[0] == 1 && c.code != 'A' {
		lengths := strings.Fields(strings.Trim(fmt.Sprint(shape), "[]"))
		slices.Reverse(lengths)
		h.addText("TDIM"+number, "("+strings.Join(lengths, ",")+")")
	}
	h.addText("TUNIT"+number, c.unitName())
	c.addScaling(h, columnScaling, number)
	for _, a := range c.Array.Attrs() {
		if slices.Contains(described, a.Name) {
			a.Name += number
			h.addAttr(a)
		}
	}
}

// addScaling declares the sign offset and the null. The stored values of a FITS
// file keep the keywords that give them their meaning.
func (c *column) addScaling(h *cardWriter, keys scaling, number string) {
	if c.zero != nil {
		h.add(keys.scale+number, int64(1), "")
		h.add(keys.zero+number, c.zero, "")
	}
	if c.null != nil {
		h.add(keys.null+number, c.null, "")
	}
	if !c.Array.IsRaw() || !isFITS(c.Array.Dataset()) {
		return
	}
	for _, a := range c.Array.Attrs() {
		declaresNull := a.Name == keys.null && c.Array.Variable().Kind != value.Numeral && isInteger(c.unit)
		if a.Name == keys.scale || a.Name == keys.zero || declaresNull {
			a.Name += number
			h.addAttr(a)
		}
	}
}

// growth points out an image of a FITS file that scaling makes larger than it was stored.
func (c *column) growth() []string {
	stored := c.Array.Variable().Type
	if !isFITS(c.Array.Dataset()) || !c.Array.Coding().Scaled || stored.Size() >= c.unit.Size() {
		return nil
	}
	return []string{fmt.Sprintf("BSCALE and BZERO turn its %v into %v, which takes %d times the bytes; --raw keeps the stored values and those cards",
		stored, c.unit, c.unit.Size()/stored.Size())}
}

func (c *column) unitName() string {
	switch c.Type.Kind {
	case value.Duration:
		return c.Type.UnitSymbol()
	case value.Time, value.Date:
		return ""
	}
	return c.Array.Units()
}
