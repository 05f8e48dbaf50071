package columnar

import (
	"bytes"
	"context"
	"errors"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/storage"
)

// A complexReader joins the two columns that hold the parts of complex numbers.
type complexReader struct {
	columns [2]*Column
	parts   [2]Reader
}

// newComplexReader reads c, whose path ends at a struct of two parts.
func newComplexReader(t *Table, c *Column) *complexReader {
	r := new(complexReader)
	for i, part := range c.Leaf().Children {
		r.columns[i] = c.enter(part)
		r.parts[i] = t.Reader(r.columns[i])
	}
	return r
}

func (r *complexReader) HasNulls(level int) bool {
	return r.parts[0].HasNulls(level) || r.parts[1].HasNulls(level)
}

func (r *complexReader) ItemBytes() int64 { return r.parts[0].ItemBytes() + r.parts[1].ItemBytes() }

// Locate leaves the fetching to the parts, since they lie in two places.
func (r *complexReader) Locate(Part, *storage.Ref) {}

func (r *complexReader) Read(ctx context.Context, part Part, _ Fetched, levels []*storage.Block) error {
	var read [2][]*storage.Block
	for i, c := range r.columns {
		read[i] = c.Levels(new(storage.Block))
		if err := r.parts[i].Read(ctx, part, Fetched{}, read[i]); err != nil {
			return err
		}
	}
	for level, dst := range levels {
		re, im := read[0][level], read[1][level]
		isList := level < len(levels)-1
		switch {
		case len(re.Valid) != len(im.Valid), isList && !bytes.Equal(re.Data, im.Data):
			return errors.New("its real and imaginary parts differ in number")
		case !bytes.Equal(re.Valid, im.Valid):
			return errkind.Errorf(errkind.ErrUnsupported, "a complex number in it has one null part: select the other columns")
		case isList:
			dst.Data = append(dst.Data, re.Data...)
		default:
			interleave(Extend(&dst.Data, 2*len(re.Data)), re.Data, im.Data, r.columns[0].ValueSize())
		}
		dst.Valid = append(dst.Valid, re.Valid...)
	}
	return nil
}

func interleave(dst, re, im []byte, size int) {
	for i := 0; i < len(re); i += size {
		copy(dst[2*i:], re[i:i+size])
		copy(dst[2*i+size:], im[i:i+size])
	}
}
