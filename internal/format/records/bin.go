package records

import (
	"context"
	"io"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// WriteBin writes a table's values, and no coordinates, in C order. Several
// columns make records without padding. Text keeps its stored width and
// encoding, and where lengths vary it is padded with NULs to the longest.
// A null is a NaN or NaT, and an error in a type that has neither.
func WriteBin(ctx context.Context, w io.Writer, t *model.Table, rep datatype.Rep) error {
	t, err := Rows(t)
	if err != nil {
		return err
	}
	cols := t.Values()
	for _, c := range cols {
		if err := c.Array.Check(); err != nil {
			return err
		}
	}
	leaves, surveyed, longest := Leaves(cols), Visitors{}, map[*Leaf]int{}
	for _, leaf := range leaves {
		if leaf.Type.Kind == value.List {
			return leaf.Array.Fail(errkind.ErrValue, "bare values cannot show lengths that vary; Parquet and Arrow can")
		}
		if leaf.Type.Kind == value.Text && leaf.Array.Variable().Kind != value.Text {
			surveyed[leaf] = func(v *value.Values) error { //nolint:unparam // other visitors fail
				for i := range v.Len {
					longest[leaf] = max(longest[leaf], len(v.Bytes(i)))
				}
				return nil
			}
		}
	}
	source := NewSource(t, cols, surveyed)
	defer source.Close()
	if err := source.Survey(ctx, surveyed); err != nil {
		return err
	}
	fields := make([]Field, len(leaves))
	for i, leaf := range leaves {
		var err error
		fields[i], err = bareField(leaf, int64(max(longest[leaf], 1)))
		if err != nil {
			return err
		}
	}
	format, err := Dense(cols, fields, rep)
	if err != nil {
		return err
	}
	return format.Write(ctx, w, source)
}

// bareField gives a string whose length varies so many bytes.
func bareField(leaf *Leaf, longest int64) (field Field, err error) {
	t, stored := leaf.Type, leaf.Array.Variable()
	unit, units, encode := t.Number, int64(1), Encoder(AsDecoded)
	switch {
	case stored.Kind == value.Text:
		unit, units = stored.Type, stored.Width
		encode = func(v *value.Values, _ int64) ([]byte, error) { return v.Stored().Data, nil }
	case t.Kind == value.Text:
		unit, units = datatype.Char, longest
		encode = Map(longest, func(dst []byte, v *value.Values, i int) error {
			copy(dst, v.Bytes(i))
			return nil
		})
	}
	showsNulls := t.Kind == value.Time || t.Kind == value.Duration || t.Number != nil && !value.IsInteger(t.Number) && t.Number != datatype.Bool
	field.Leaf = leaf
	field.Encode = func(v *value.Values, first int64) ([]byte, error) {
		if v.Nulls > 0 && !showsNulls {
			err := leaf.Array.Fail(errkind.ErrValue, "some values from row %d on are missing, which bare values of type %v cannot show",
				first/leaf.PerRow(), leaf.Array.Type())
			return nil, errkind.WithHint(err, "raw", "writes the stored numbers, fill values included")
		}
		return encode(v, first)
	}
	field.Place, err = datatype.Contiguous(units, unit)
	return field, err
}
