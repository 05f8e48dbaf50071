package columnar

import (
	"slices"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats/arrowio/internal/records"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/model"
)

// A leaf is a place in the schema that holds values, with the way to it.
type leaf struct {
	column int     // among the leaves, as Parquet numbers them
	nodes  []int   // the fields on the way, as Arrow IPC numbers them
	path   []int   // the column, then the child to take in each struct or list
	dims   []int64 // of the fixed-size lists on the way
	// bytes is not 0 for fixed-size binary, whose bytes are a last dimension.
	bytes      int64
	size       int  // of a value or item
	text, list bool // at most one
	imaginary  *leaf
	nullable   bool
	cell       int64 // values, strings or lists in a row
}

// A walker makes variables of fields, in the order of the schema.
type walker struct {
	table          *table
	cache          *cache
	columns, nodes int // passed so far
}

func describe(t *table) (model.Header, error) {
	c, err := newCache(t)
	if err != nil {
		return model.Header{}, err
	}
	w := walker{table: t, cache: c}
	data := &model.Variable{Name: "data", Kind: model.Struct, Dims: []model.Dim{{Name: "row", Len: c.rows()}}}
	data.Fields = w.fields(t.schema.Fields(), leaf{})
	header := model.Header{Format: t.format, Detail: t.detail, Attrs: attributes(t.schema.Metadata())}
	header.Vars = []*model.Variable{data}
	return header, nil
}

func attributes(meta arrow.Metadata) (attrs model.Attrs) {
	for i, key := range meta.Keys() {
		if !records.Reserved(key) {
			attrs = append(attrs, model.Attr{Name: model.UTF8([]byte(key)), Value: model.UTF8([]byte(meta.Values()[i]))})
		}
	}
	return attrs
}

func (w *walker) fields(fields []arrow.Field, parent leaf) []*model.Variable {
	vars := make([]*model.Variable, len(fields))
	for i, f := range fields {
		vars[i] = &model.Variable{Name: model.UTF8([]byte(f.Name)), Attrs: attributes(f.Metadata)}
		columns, nodes := count(f.Type)
		columns, nodes = w.columns+columns, w.nodes+nodes
		vars[i].Refusal = w.field(vars[i], f.Type, w.enter(parent, i))
		w.columns, w.nodes = columns, nodes
	}
	return vars
}

// count returns the leaves and all the nodes in a type.
func count(t arrow.DataType) (leaves, nodes int) {
	if nested, ok := t.(arrow.NestedType); ok {
		for _, f := range nested.Fields() {
			l, n := count(f.Type)
			leaves, nodes = leaves+l, nodes+n
		}
		return leaves, nodes + 1
	}
	return 1, 1
}

// enter extends the way to l by the next node of the schema.
func (w *walker) enter(l leaf, child int) leaf {
	l.column = w.columns
	l.path, l.nodes = append(slices.Clip(l.path), child), append(slices.Clip(l.nodes), w.nodes)
	w.nodes++
	return l
}

// field completes v, or returns why it cannot be read.
func (w *walker) field(v *model.Variable, t arrow.DataType, l leaf) error {
	whole := t
	for t.ID() == arrow.FIXED_SIZE_LIST {
		list := t.(*arrow.FixedSizeListType)
		v.Dims = append(v.Dims, model.Dim{Len: int64(list.Len())})
		l.dims = append(slices.Clip(l.dims), int64(list.Len()))
		t, l = list.Elem(), w.enter(l, 0)
	}
	if s, ok := t.(*arrow.StructType); ok && s.NumFields() > 0 && complexType(t) == nil {
		v.Kind, v.Fields = model.Struct, w.fields(s.Fields(), l)
		return nil
	}
	value := v
	if t.ID() == arrow.LIST || t.ID() == arrow.LARGE_LIST {
		t, l = t.(arrow.ListLikeType).Elem(), w.enter(l, 0)
		l.list, value = true, new(model.Variable)
	}
	if !w.value(value, t, &l) {
		v.Detail = whole.Name()
		return model.Errorf(model.ErrUnsupported,
			"its type %s cannot be read: select the other columns, or cast it to numbers or strings first", model.UTF8([]byte(whole.String())))
	}
	if l.list {
		v.Item = value
	}
	if value.Coding != nil {
		// They tell how some earlier file counted time, not how this one does.
		v.Attrs = v.Attrs.Without("units", "calendar")
	}
	return w.attach(v, &l)
}

// value sets the type of v and the size of l, and reports whether it could.
func (w *walker) value(v *model.Variable, t arrow.DataType, l *leaf) bool {
	if d, ok := t.(*arrow.DictionaryType); ok && !l.list && d.ValueType.ID() != arrow.STRUCT {
		t, l.nullable = d.ValueType, true // its entries may be null
	}
	switch t.ID() {
	case arrow.STRING, arrow.LARGE_STRING, arrow.STRING_VIEW:
		v.Item = &model.Variable{Kind: model.Text, Type: datatype.Char}
		l.text, l.size = true, 1
		return !l.list
	case arrow.FIXED_SIZE_BINARY:
		l.size = t.(*arrow.FixedSizeBinaryType).ByteWidth
		l.bytes = int64(l.size)
		v.Type, v.Dims = datatype.Uint8, append(v.Dims, model.Dim{Len: l.bytes})
		return !l.list && l.size > 0
	case arrow.STRUCT:
		if v.Type = complexType(t); v.Type == nil {
			return false
		}
		l.size = int(v.Type.Size() / 2)
		re := w.enter(*l, 0)
		w.columns++
		im := w.enter(*l, 1)
		re.imaginary = &im
		*l = re
		return true
	}
	if v.Type, v.Coding = numberType(t); v.Type == nil {
		return false
	}
	l.size = int(v.Type.Size())
	return true
}

// attach gives v the sources of l's values.
func (w *walker) attach(v *model.Variable, l *leaf) error {
	var ok bool
	l.cell, ok = checked.Product(l.dims...)
	if _, fits := checked.Product(max(w.cache.rows(), 1), l.cell, l.storedSize()); !ok || !fits {
		return model.Errorf(model.ErrMalformed, "its size overflows 64 bits")
	}
	// A reader makes room for its rows first, so this cannot wait for decoding.
	if w.cache.longest*l.cell*l.storedSize() > maxChunk {
		return errTooLarge
	}
	l.nullable = l.nullable || w.table.hasNulls(l)
	if im := l.imaginary; im != nil {
		im.cell, l.nullable = l.cell, l.nullable || w.table.hasNulls(im)
	}
	if l.nullable {
		v.Valid = w.cache.source(l, l.cell*max(l.bytes, 1), func(c *chunk) []byte { return c.valid })
	}
	if v.Item == nil {
		v.Source = w.cache.source(l, l.cell*l.storedSize(), func(c *chunk) []byte { return c.data })
		return nil
	}
	v.Kind, v.Type = model.List, datatype.Int64
	v.Source = w.cache.source(l, l.cell*l.storedSize(), func(c *chunk) []byte { return c.descriptors })
	v.Item.Source = w.cache.heap(l)
	v.HeapSize = v.Item.Source.Size()
	v.ListBytes = 1 + max(w.table.itemBytes(l), 0)/max(w.cache.rows()*l.cell, 1)
	return nil
}

// wholeSize returns the size of a value, with both parts if it is complex.
func (l *leaf) wholeSize() int {
	if l.imaginary != nil {
		return 2 * l.size
	}
	return l.size
}

// storedSize returns the size of what stands for a value, string or list in the model.
func (l *leaf) storedSize() int64 {
	if l.text || l.list {
		return descriptorSize
	}
	return int64(l.wholeSize())
}
