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
// encoding. A null is a NaN or NaT, and an error in a type that has neither.
func WriteBin(ctx context.Context, w io.Writer, t *model.Table, rep datatype.Rep) error {
	cols := t.Values()
	for _, c := range cols {
		if err := c.Array.Check(); err != nil {
			return err
		}
	}
	var fields []Field
	for _, leaf := range Leaves(cols) {
		field, err := bareField(leaf)
		if err != nil {
			return err
		}
		fields = append(fields, field)
	}
	format, err := Dense(cols, fields, rep)
	if err != nil {
		return err
	}
	source := NewSource(cols, nil)
	defer source.Close()
	return format.Write(ctx, w, source)
}

func bareField(leaf *Leaf) (field Field, err error) {
	t, stored := leaf.Type, leaf.Array.Variable()
	unit, units := t.Number, int64(1)
	switch {
	case stored.Kind == value.List || t.Kind == value.Text && stored.Kind != value.Text:
		return field, leaf.Array.Fail(errkind.ErrValue, "bare values cannot show lengths that vary; Parquet and Arrow can")
	case t.Kind == value.Text:
		unit, units = stored.Type, stored.Width
	}
	showsNulls := t.Kind == value.Time || t.Kind == value.Duration || t.Number != nil && !value.IsInteger(t.Number) && t.Number != datatype.Bool
	field.Leaf = leaf
	field.Encode = func(v *value.Values, first int64) ([]byte, error) {
		switch {
		case v.Nulls > 0 && !showsNulls:
			err := leaf.Array.Fail(errkind.ErrValue, "some values from row %d on are missing, which bare values of type %v cannot show",
				first/leaf.PerRow(), leaf.Array.Type())
			return nil, errkind.WithHint(err, "raw", "writes the stored numbers, fill values included")
		case t.Kind == value.Text:
			return v.Stored().Data, nil
		}
		return v.Data, nil
	}
	field.Place, err = datatype.Contiguous(units, unit)
	return field, err
}
