package zarr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/format/zarr/chunks"
	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// describe returns the variable of an array's node. A fault in the node's metadata
// is the variable's refusal, and an error is a failure to read that of another.
func (t *tree) describe(group, name string, n *node) (*model.Variable, error) {
	a, err := n.array()
	if err != nil {
		return &model.Variable{Name: name, Group: group, Attrs: meta.Attributes(n.attrs), Refusal: err}, nil //nolint:nilerr // it is listed, and refused when read
	}
	v := element(a.Type)
	v.Name, v.Group, v.Attrs, v.Filters = name, group, a.Attributes(), filterNames(a.Pipeline, a.Chunk)
	dims := make([]model.Dim, len(a.Shape))
	for i, length := range a.Shape {
		dims[i].Len = length
	}
	for i, dimName := range a.DimNames {
		dims[i].Name = dimName
	}
	if a.Type.Fields != nil && len(dims) == 1 && dims[0].Name == "" {
		dims[0].Name = "row"
	}
	var cell []int64 // of plain bytes
	for _, d := range v.Dims {
		cell = append(cell, d.Len)
	}
	v.Dims = slices.Concat(dims, v.Dims)

	prefix := prefixOf(v.Path())
	if n == t.root {
		prefix = ""
	}
	chunked, err := chunks.New(t.store, prefix, a)
	if err != nil {
		v.Refusal = err
		return v, nil //nolint:nilerr // likewise
	}
	v.Storage, v.Chunk = storage.Cells(chunked, cell, 1), append(chunked.ChunkShape(), cell...)
	return v, t.applyConventions(v, a)
}

// element describes one value of a type. Plain bytes are a dimension of their own.
func element(t *meta.Type) *model.Variable {
	switch {
	case t.Varies() && t.Binary:
		return &model.Variable{Kind: value.List, Item: &model.Variable{Type: datatype.Uint8}}
	case t.Varies():
		return &model.Variable{Kind: value.List, Item: &model.Variable{Kind: value.Text, Type: datatype.Char, InnerNULs: true}}
	case t.Fields == nil:
		return t.Variable(datatype.LittleEndian)
	}
	record := &model.Variable{Kind: value.Struct, Width: t.Size}
	for i, f := range t.Fields {
		field := element(f.Type)
		field.Name, field.Offset = f.Name, f.Offset
		if f.Name == "" {
			field.Name = fmt.Sprintf("f%d", i)
		}
		for _, length := range slices.Backward(f.Shape) {
			field.Dims = slices.Insert(field.Dims, 0, model.Dim{Len: length})
		}
		record.Fields = append(record.Fields, field)
	}
	return record
}

// filterNames lists the steps from a chunk's values to the bytes of a box, for a listing.
func filterNames(p meta.Pipeline, box []int64) []string {
	var names []string
	if p.Shard != nil {
		shape := strings.ReplaceAll(strings.Trim(fmt.Sprint(box), "[]"), " ", "×")
		names = append(filterNames(p.Shard.Inner, p.Shard.Chunk), "shards of "+shape)
	}
	for _, c := range p.Codecs {
		name := c.Name
		if inner, ok := c.Config.Get("cname").Text(); ok {
			name += " (" + inner + ")"
		}
		names = append(names, name)
	}
	return names
}
