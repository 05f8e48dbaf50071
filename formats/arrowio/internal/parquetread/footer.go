package parquetread

import (
	"errors"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
)

// The numbers of the fields in this file are those of parquet.thrift.

// A footer is what reading needs of a FileMetaData.
type footer struct {
	schema    []element
	groups    []rowGroup
	metadata  []keyValue
	createdBy string
}

type keyValue struct{ key, value []byte }

type rowGroup struct {
	rows   int64
	chunks []columnChunk
}

// A columnChunk is the pages of one leaf in one row group.
type columnChunk struct {
	otherFile   string // its name, if the pages are not in this file
	codec       int64
	slots       int64 // values, nulls and empty lists
	start, size int64
	plainSize   int64 // of the pages before compression
	// arrayBytes is the length of all the strings together, or 0 if it is not
	// given. longestBound is that of the longer of the least and the greatest.
	arrayBytes, longestBound int64
	noNulls                  bool
}

func parseFooter(data []byte) (*footer, error) {
	f, t := new(footer), newThrift(data)
	t.fields(func(id int) {
		switch id {
		case 2:
			t.list(func() {
				if len(f.schema) > columnar.MaxFields {
					t.fail(columnar.ErrTooWide)
				}
				f.schema = append(f.schema, parseElement(t))
			})
		case 4:
			t.list(func() { f.groups = append(f.groups, parseRowGroup(t)) })
		case 5:
			t.list(func() { f.metadata = append(f.metadata, parseKeyValue(t)) })
		case 6:
			f.createdBy = string(t.bytes())
		case 8:
			t.fail(ErrEncrypted)
		}
	})
	return f, t.err
}

// parseStruct is fields for a struct that must have the fields with some numbers.
// That also keeps a short footer from describing a great many structs.
func parseStruct(t *thrift, name string, required []int, visit func(id int)) {
	var seen uint32
	t.fields(func(id int) {
		if id >= 0 {
			seen |= 1 << id
		}
		visit(id)
	})
	for _, id := range required {
		if seen>>id&1 == 0 {
			t.fail(errors.New(name + " lacks a required field"))
		}
	}
}

func parseKeyValue(t *thrift) (pair keyValue) {
	parseStruct(t, "a pair of metadata", []int{1}, func(id int) {
		switch id {
		case 1:
			pair.key = t.bytes()
		case 2:
			pair.value = t.bytes()
		}
	})
	return pair
}

func parseRowGroup(t *thrift) (g rowGroup) {
	parseStruct(t, "a row group", []int{1, 3}, func(id int) {
		switch id {
		case 1:
			t.list(func() { g.chunks = append(g.chunks, parseColumnChunk(t)) })
		case 3:
			g.rows = t.int()
		}
	})
	return g
}

func parseColumnChunk(t *thrift) (c columnChunk) {
	parseStruct(t, "a column chunk", []int{3}, func(id int) {
		switch id {
		case 1:
			c.otherFile = string(t.bytes())
		case 3:
			c.parseMetadata(t)
		case 8:
			t.fail(ErrEncrypted)
		}
	})
	return c
}

func (c *columnChunk) parseMetadata(t *thrift) {
	var dictionary int64
	parseStruct(t, "a column chunk", []int{4, 5, 6, 7, 9}, func(id int) {
		switch id {
		case 4:
			c.codec = t.int()
		case 5:
			c.slots = t.int()
		case 6:
			c.plainSize = t.int()
		case 7:
			c.size = t.int()
		case 9:
			c.start = t.int()
		case 11:
			dictionary = t.int()
		case 12:
			c.parseStatistics(t)
		case 16:
			t.fields(func(id int) {
				if id == 1 {
					c.arrayBytes = t.int()
				}
			})
		}
	})
	// Some writers give an offset of 0 for a page that does not exist.
	if dictionary > 0 && (dictionary < c.start || c.start == 0) {
		c.start = dictionary
	}
}

func (c *columnChunk) parseStatistics(t *thrift) {
	t.fields(func(id int) {
		switch id {
		case 1, 2, 5, 6:
			c.longestBound = max(c.longestBound, int64(len(t.bytes())))
		case 3:
			c.noNulls = t.int() == 0
		}
	})
}
