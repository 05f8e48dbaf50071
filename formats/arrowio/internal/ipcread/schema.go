package ipcread

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/value"
)

// The fields of the tables in Schema.fbs.
const (
	schemaEndianness, schemaFields, schemaMetadata = 0, 1, 2

	fieldName, fieldTypeKind, fieldType           = 0, 2, 3
	fieldDictionary, fieldChildren, fieldMetadata = 4, 5, 6

	encodingID, encodingIndexType = 0, 1
)

// The members of the union Type.
const (
	typeNull = iota + 1
	typeInt
	typeFloat
	typeBinary
	typeUTF8
	typeBool
	typeDecimal
	typeDate
	typeTime
	typeTimestamp
	typeInterval
	typeList
	typeStruct
	typeUnion
	typeFixedBinary
	typeFixedList
	typeMap
	typeDuration
	typeLargeBinary
	typeLargeUTF8
	typeLargeList
	typeRunEnds
	typeBinaryView
	typeUTF8View
	typeListView
	typeLargeListView
)

// A layout says how a field lies in the body of a message.
type layout struct {
	// node and buffer are the numbers of the field's node and first buffer. Each of
	// the views before it has further buffers, whose number varies by message.
	node, buffer, views int
	buffers             int
	// width is the bytes of a value or an offset: 0 for a bit, viewSize for a view.
	width  int
	isView bool

	// If the field has a dictionary, its values are indices, and entries is the
	// layout in the messages of that dictionary.
	entries      *layout
	dictionaryID int64
	signed       bool
}

const viewSize = 16

// A schema is the fields of a file, and their layouts.
type schema struct {
	fields    []*columnar.Field
	attrs     value.Attrs
	bigEndian bool
	layouts   map[*columnar.Field]*layout
}

// Fields returns the fields of a message that holds a schema. It may panic.
func Fields(message []byte) ([]*columnar.Field, error) {
	s, _, err := readSchema(columnar.File{Reader: bytes.NewReader(message), Size: int64(len(message))})
	if err != nil {
		return nil, err
	}
	return s.fields, nil
}

// A schemaParser numbers nodes and buffers in the order of the fields.
type schemaParser struct {
	*schema
	version int64
	next    layout
	// unknown is a type that was met and whose buffers cannot be counted.
	unknown string
	// budget is spent on every field and byte of text, since tables that share
	// their parts can describe far more than their size.
	budget int
	err    error
}

func parseSchema(t fbTable, version int64) (*schema, error) {
	s := &schema{bigEndian: t.int16(schemaEndianness, 0) != 0, layouts: make(map[*columnar.Field]*layout)}
	const sharing = 16 // writers may store a string that repeats only once
	p := schemaParser{schema: s, version: version, budget: int(min(sharing*int64(len(t.Bytes)), 2*columnar.MaxHeader))}
	s.attrs = p.metadata(t, schemaMetadata)
	s.fields = p.children(t, schemaFields, 0)
	return s, p.err
}

// spend reports whether the parser may go on after a table with so much text.
func (p *schemaParser) spend(text int) bool {
	const tableCost = 64
	p.budget -= tableCost + text
	if p.budget < 0 && p.err == nil {
		p.err = errors.New("the schema describes more fields than it has room for")
	}
	return p.err == nil
}

func (p *schemaParser) metadata(t fbTable, field int) (attrs value.Attrs) {
	for pair := range t.tables(field) {
		key, text := pair.bytes(0), pair.bytes(1)
		if !p.spend(len(key) + len(text)) {
			break
		}
		attrs = columnar.AppendAttr(attrs, key, text)
	}
	return attrs
}

func (p *schemaParser) children(t fbTable, field, depth int) (fields []*columnar.Field) {
	for child := range t.tables(field) {
		switch {
		case depth >= columnar.MaxDepth:
			p.err = columnar.ErrTooDeep
		case len(p.layouts) >= columnar.MaxFields:
			p.err = columnar.ErrTooWide
		}
		if !p.spend(len(child.bytes(fieldName))) {
			break
		}
		fields = append(fields, p.field(child, depth))
	}
	return fields
}

func (p *schemaParser) field(t fbTable, depth int) *columnar.Field {
	f := &columnar.Field{Name: string(t.bytes(fieldName)), Attrs: p.metadata(t, fieldMetadata)}
	l := p.describe(f, t)
	if p.unknown != "" {
		f.Refuse(p.unknown)
	}
	if !t.has(fieldDictionary) {
		p.place(f, l)
		f.Children = p.children(t, fieldChildren, depth+1)
	} else {
		p.place(f, indexLayout(t.table(fieldDictionary), l))
		if _, n := t.vector(fieldChildren, 4); n > 0 || f.Kind == columnar.Struct {
			f.Refuse("dictionary of lists or structs")
		}
	}
	if (f.Kind == columnar.List || f.Kind == columnar.FixedList) && len(f.Children) != 1 && p.err == nil {
		p.err = fmt.Errorf("a list has %d types of item", len(f.Children))
	}
	return f
}

func (p *schemaParser) place(f *columnar.Field, l layout) {
	l.node, l.buffer, l.views = p.next.node, p.next.buffer, p.next.views
	p.layouts[f] = &l
	p.next.node++
	p.next.buffer += l.buffers
	if l.isView {
		p.next.views++
	}
}

func indexLayout(encoding fbTable, entries layout) layout {
	l := layout{buffers: 2, width: 4, signed: true, entries: &entries, dictionaryID: encoding.int64(encodingID)}
	if encoding.has(encodingIndexType) {
		index := encoding.table(encodingIndexType)
		l.width, l.signed = int(index.int32(0, 0)/8), index.byte(1) != 0
	}
	if l.width != 1 && l.width != 2 && l.width != 4 && l.width != 8 {
		panic("the indices of a dictionary are not integers")
	}
	return l
}

// variableTypes has the types that take no parameters.
var variableTypes = map[byte]struct {
	kind columnar.Kind
	name string
	layout
}{
	typeBinary:        {columnar.Bytes, "", layout{buffers: 3, width: 4}},
	typeLargeBinary:   {columnar.Bytes, "", layout{buffers: 3, width: 8}},
	typeBinaryView:    {columnar.Bytes, "", layout{buffers: 2, width: viewSize, isView: true}},
	typeUTF8:          {columnar.Text, "", layout{buffers: 3, width: 4}},
	typeLargeUTF8:     {columnar.Text, "", layout{buffers: 3, width: 8}},
	typeUTF8View:      {columnar.Text, "", layout{buffers: 2, width: viewSize, isView: true}},
	typeList:          {columnar.List, "", layout{buffers: 2, width: 4}},
	typeLargeList:     {columnar.List, "", layout{buffers: 2, width: 8}},
	typeStruct:        {columnar.Struct, "", layout{buffers: 1}},
	typeMap:           {columnar.Unreadable, "map", layout{buffers: 2}},
	typeInterval:      {columnar.Unreadable, "interval", layout{buffers: 2}},
	typeRunEnds:       {columnar.Unreadable, "run_end_encoded", layout{}},
	typeListView:      {columnar.Unreadable, "list_view", layout{buffers: 3}},
	typeLargeListView: {columnar.Unreadable, "large_list_view", layout{buffers: 3}},
}

// describe sets the type of f, and returns its layout (Columnar.rst, "Buffer
// Listing for Each Layout").
func (p *schemaParser) describe(f *columnar.Field, field fbTable) layout {
	kind := field.byte(fieldTypeKind)
	if known, ok := variableTypes[kind]; ok {
		f.Kind, f.TypeName = known.kind, known.name
		return known.layout
	}
	switch kind {
	case typeNull:
		f.SetNull()
		return layout{}
	case typeBool:
		f.SetNumber(datatype.Bool)
		return layout{buffers: 2}
	case typeFixedList:
		f.Kind, f.Len = columnar.FixedList, field.table(fieldType).int32(0, 0)
		if f.Len < 0 {
			panic("a list has a negative length")
		}
		return layout{buffers: 1}
	case typeUnion:
		f.Refuse("union")
		l := layout{buffers: 1 + int(field.table(fieldType).int16(0, 0)&1)} // a dense one has offsets
		if p.version < version5 {
			l.buffers++ // for nulls
		}
		return l
	}
	if kind == 0 || kind > typeLargeListView {
		p.unknown = fmt.Sprintf("number %d, or one that follows it,", kind)
		return layout{}
	}
	return layout{buffers: 2, width: describeFixed(f, kind, field.table(fieldType))}
}

var (
	floats    = map[int64]*datatype.Type{0: datatype.Float16, 1: datatype.Float32, 2: datatype.Float64}
	timeUnits = map[int64]time.Duration{0: time.Second, 1: time.Millisecond, 2: time.Microsecond, 3: time.Nanosecond}
	timeTypes = map[int64]*datatype.Type{32: datatype.Int32, 64: datatype.Int64}
)

// describeFixed sets a type whose values have one width, and returns that.
func describeFixed(f *columnar.Field, kind byte, t fbTable) int {
	const milliseconds = 1 // the default unit of all but timestamps
	unit := func(absent int16) time.Duration {
		if unit, ok := timeUnits[t.int16(0, absent)]; ok {
			return unit
		}
		panic("a time has no known unit")
	}
	switch kind {
	case typeInt:
		f.SetInteger(t.int32(0, 0), t.byte(1) != 0)
	case typeFloat:
		f.SetNumber(floats[t.int16(0, 0)])
	case typeDate:
		f.SetClock(datatype.Int32, value.Date, 0)
		if t.int16(0, milliseconds) == milliseconds {
			f.SetClock(datatype.Int64, value.Time, time.Millisecond)
		}
	case typeTime:
		f.SetClock(timeTypes[t.int32(1, 32)], value.Duration, unit(milliseconds))
	case typeDuration:
		f.SetClock(datatype.Int64, value.Duration, unit(milliseconds))
	case typeTimestamp:
		f.SetTimestamp(unit(0), string(t.bytes(1)))
	case typeDecimal:
		bits := t.int32(2, 128)
		f.SetDecimal(int(t.int32(1, 0)))
		if bits != 32 && bits != 64 && bits != 128 && bits != 256 {
			f.Refuse(fmt.Sprintf("decimal of %d bits", bits))
		}
		return int(bits / 8)
	case typeFixedBinary:
		f.Kind, f.Len = columnar.FixedBytes, t.int32(0, 0)
		if f.Len <= 0 || f.Len > columnar.MaxDecoded {
			f.Refuse(fmt.Sprintf("binary of %d bytes", f.Len))
		}
		return int(f.Len)
	}
	if f.Number == nil {
		f.Refuse("number of an unknown width")
		f.Coding = nil
		return 0
	}
	return int(f.Number.Size())
}
