package headerless

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// maxFields bounds the work on a type that uses one struct many times over.
const maxFields = 100_000

// shortName returns the start of a type's notation.
func shortName(t *datatype.Type) string {
	text := t.String()
	if start := fmt.Sprintf("%.60s", text); start != text {
		return start + "…"
	}
	return text
}

func typeItem(t *datatype.Type, name string, rep datatype.Rep) (item, error) {
	it := item{name: name, rep: rep, bounds: t.Bounds(rep)}
	if it.bounds.Size == 0 || it.bounds.Extent <= 0 {
		return it, usage("the type %s has a size of %d and an extent of %d bytes; both must be positive", it.name, it.bounds.Size, it.bounds.Extent)
	}
	d := describer{rep: rep}
	it.Variable = d.describe(t)
	if it.irregular = d.irregular; it.irregular {
		d = describer{rep: rep, packed: true}
		it.Variable = d.describe(t)
	}
	if d.fields > maxFields {
		return it, usage("the type has more fields than the limit of %d", maxFields)
	}
	return it, nil
}

// describer makes a variable of one item of a type, with its values in the
// type's own order: structs become fields, and all else dimensions.
type describer struct {
	rep       datatype.Rep
	packed    bool // describe the packed form, which has no gaps
	irregular bool // only the packed form can be described
	fields    int
}

// step returns the distance between adjacent items of a type.
func (d *describer) step(t *datatype.Type) int64 {
	if d.packed {
		return t.Bounds(d.rep).Size
	}
	return t.Bounds(d.rep).Extent
}

func (d *describer) describe(t *datatype.Type) *model.Variable {
	if members := t.Members(d.rep); members != nil {
		return d.record(t, members)
	}
	contents := t.Contents()
	if len(contents.Types) == 0 {
		return &model.Variable{Type: t, Rep: d.rep}
	}
	child := contents.Types[0]
	copies := t.Size() / max(child.Size(), 1)
	switch contents.Constructor {
	case datatype.ByDup, datatype.ByResized:
		return d.describe(child)
	case datatype.ByContiguous:
		return d.repeat(child, copies)
	case datatype.BySubarray:
		d.irregular = true
		return d.repeat(child, subsizes(contents.Ints)...)
	}
	d.irregular = true
	return d.repeat(child, copies)
}

// subsizes returns the lengths of a subarray, slowest first.
func subsizes(ints []int64) []int64 {
	n := len(ints) / 3
	lengths := slices.Clone(ints[n : 2*n])
	if datatype.Order(ints[3*n]) == datatype.OrderFortran {
		slices.Reverse(lengths)
	}
	return lengths
}

// repeat describes adjacent items of a type. A row of chars is a string.
func (d *describer) repeat(t *datatype.Type, shape ...int64) *model.Variable {
	v, step := d.describe(t), d.step(t)
	if t == datatype.Char {
		last := len(shape) - 1
		v.Kind, v.Width = value.Text, shape[last]
		shape, step = shape[:last], shape[last]
	}
	d.irregular = d.irregular || step < 0
	dims := make([]model.Dim, len(shape))
	for i, n := range shape {
		dims[i].Len = n
	}
	v.Strides = append(cStrides(dims, step), v.Strides...)
	v.Dims = append(dims, v.Dims...)
	return v
}

func (d *describer) record(t *datatype.Type, members []datatype.Member) *model.Variable {
	b := t.Bounds(d.rep)
	v := &model.Variable{Kind: value.Struct, Rep: d.rep, Width: b.Extent}
	d.irregular = d.irregular || b.TrueLB < 0 || b.TrueLB+b.TrueExtent > b.Extent
	size := int64(0)
	for i, m := range members {
		if d.fields++; d.fields > maxFields {
			break
		}
		var field *model.Variable
		if m.Count == 1 {
			field = d.describe(m.Type)
		} else {
			field = d.repeat(m.Type, m.Count)
		}
		field.Name, field.Offset = cmp.Or(m.Name, fmt.Sprintf("f%d", i)), m.Offset
		if d.packed {
			field.Offset, v.Width = size, b.Size
		}
		d.irregular = d.irregular || m.Offset < 0
		size += m.Count * m.Type.Bounds(d.rep).Size
		v.Fields = append(v.Fields, field)
	}
	return v
}
