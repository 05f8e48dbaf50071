// Package listing lays out what the command prints: a file's contents, a
// table's first rows, and summaries. All text that it returns is escaped.
package listing

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// An Info is what a file's headers say.
type Info struct {
	File        string `json:"file"`
	Format      string `json:"format"`
	Detail      string `json:"detail,omitempty"`
	Compression string `json:"compression,omitempty"`
	// Size counts the bytes inside any compression.
	Size int64 `json:"size"`
	// IsFolder says that the input has no size that is known without listing all of it.
	IsFolder bool `json:"-"`
	// Group is the path of the group that is listed, unless that is the root.
	Group string `json:"group,omitempty"`
	contents
}

type dimension struct {
	Name      string `json:"name"`
	Len       int64  `json:"length"`
	Unlimited bool   `json:"unlimited,omitempty"`
}

// A variable is also a table, a column or a nested field.
type variable struct {
	Name       string     `json:"name"`
	Group      string     `json:"group,omitempty"` // only where the variable is listed by itself
	Aliases    []string   `json:"aliases,omitempty"`
	Detail     string     `json:"detail,omitempty"`
	DType      string     `json:"dtype,omitempty"`
	Decoded    string     `json:"decoded,omitempty"`
	Dimensions []string   `json:"dimensions"`
	Shape      []int64    `json:"shape"`
	Units      string     `json:"units,omitempty"`
	Chunks     []int64    `json:"chunks,omitempty"`
	Filters    []string   `json:"filters,omitempty"`
	World      string     `json:"world,omitempty"`
	Attributes attributes `json:"attributes"`
	Columns    []variable `json:"columns,omitempty"`
	Error      string     `json:"error,omitempty"`
}

// A Scope says how much of a dataset to describe. The zero Scope is all of it.
type Scope struct {
	Group string
	// Vars, if there are any, are all that is described.
	Vars []string
	// Brief leaves out what a shortened listing of a file with groups has no room for.
	Brief bool
}

// Describe lists what a dataset holds.
func Describe(d *model.Dataset, s Scope) (*Info, error) {
	h := d.Header()
	info := &Info{File: h.Name, Format: h.Format, Detail: h.Detail, contents: *newContents(nil, nil)}
	for _, name := range s.Vars {
		a, err := d.ArrayIn(s.Group, name)
		if err != nil {
			return nil, err
		}
		v := describeArray(a)
		v.Group = a.Variable().Group
		info.Variables = append(info.Variables, v)
	}
	switch {
	case len(s.Vars) > 0:
	case h.Tree != nil || strings.Trim(s.Group, "/") != "":
		tree, err := describeTree(d, s.Group, s.Brief)
		if err != nil {
			return nil, err
		}
		info.Group, info.contents = strings.Trim(s.Group, "/"), *tree
	default:
		info.contents = *newContents(h.Attrs, h.Dims)
		for _, a := range d.Arrays() {
			info.Variables = append(info.Variables, describeArray(a))
		}
	}
	return info, nil
}

func describeArray(a *model.Array) variable {
	source := a.Variable()
	v := variable{
		Name: a.Name(), Aliases: source.Aliases, Detail: source.Detail, Units: source.Units(),
		Dimensions: []string{}, Shape: []int64{}, Attributes: attributes(source.Attrs), DType: a.StoredName(),
		Chunks: source.Chunk, Filters: source.Filters,
	}
	for _, dim := range a.Dims() {
		v.Dimensions, v.Shape = append(v.Dimensions, dim.Name), append(v.Shape, dim.Len)
	}
	if err := a.Err(); err != nil {
		v.Error = errkind.Explain(cmp.Or(source.Refusal, err))
		if errors.Is(err, errkind.ErrSelection) || source.Type == datatype.Uint8 && a.Dataset().Header().Tree == nil { // the type is only a placeholder
			v.DType = ""
		}
	} else if source.Kind != value.Struct {
		element := *a.Type()
		element.Shape = nil
		v.Decoded = element.String()
	}
	if world := a.World(); world != nil {
		v.World = world.String()
	}
	for _, field := range a.Fields() {
		if v.Error == "" {
			v.Columns = append(v.Columns, describeArray(field))
		}
	}
	return v
}

// attributes become a JSON object in the file's order. A single value stands
// bare, and a name that repeats has a list of all its values.
type attributes value.Attrs

func (attrs attributes) MarshalJSON() ([]byte, error) {
	var names []string
	values := map[string][]any{}
	for _, a := range attrs {
		if _, seen := values[a.Name]; !seen {
			names = append(names, a.Name)
		}
		values[a.Name] = append(values[a.Name], jsonValues(a.Value)...)
	}
	object := bytes.NewBufferString("{")
	encoder := json.NewEncoder(object)
	encoder.SetEscapeHTML(false)
	for i, name := range names {
		var value any = append([]any{}, values[name]...)
		if len(values[name]) == 1 {
			value = values[name][0]
		}
		if i > 0 {
			object.WriteByte(',')
		}
		_ = encoder.Encode(name) // a string cannot fail
		object.WriteByte(':')
		if err := encoder.Encode(value); err != nil {
			return nil, err
		}
	}
	return append(object.Bytes(), '}'), nil
}

func jsonValues(value any) []any {
	list := reflect.ValueOf(value)
	if list.Kind() != reflect.Slice {
		return []any{value}
	}
	values := make([]any, list.Len())
	for i := range values {
		switch v := list.Index(i).Interface().(type) {
		case float32:
			values[i] = display.JSONFloat(v)
		case float64:
			values[i] = display.JSONFloat(v)
		case complex128:
			values[i] = []any{display.JSONFloat(real(v)), display.JSONFloat(imag(v))}
		default:
			values[i] = v
		}
	}
	return values
}
