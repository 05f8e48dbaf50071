package checkpoint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/cdf"
)

// A Variable describes one array in a checkpoint. Each field of a struct is one.
type Variable struct {
	Name  string
	Type  *datatype.Type // a basic type; Go's int is [datatype.Int64]
	Shape []int64
	Dims  []string       // nil if the variable has no values
	Attrs map[string]any // as from [File.Attrs]
}

// String returns a text such as `"u" float64[64 48]`.
func (v Variable) String() string {
	if len(v.Shape) == 0 {
		return fmt.Sprintf("%q %v", v.Name, v.Type)
	}
	return fmt.Sprintf("%q %v%v", v.Name, v.Type, v.Shape)
}

// belongsTo reports whether v is the item of that name, or one of its fields.
func (v Variable) belongsTo(item string) bool {
	rest, ok := strings.CutPrefix(v.Name, item)
	return ok && (rest == "" || rest[0] == '.')
}

// Variables lists the variables in the order in which they were saved.
func (f *File) Variables() []Variable {
	variables := slices.Clone(f.variables)
	for i := range variables {
		v := &variables[i]
		v.Shape, v.Dims, v.Attrs = slices.Clone(v.Shape), slices.Clone(v.Dims), userAttrs(f.layout.Vars[i].Attrs)
	}
	return variables
}

// Attrs returns the attributes of the file. Each is a string, one number, or a
// slice of any other count of numbers. An int is an int64, and a bool an int8.
func (f *File) Attrs() map[string]any { return userAttrs(f.layout.Attrs) }

func (f *File) listVariables() error {
	f.indices = map[string]int{}
	for i := range f.layout.Regions {
		v, ok := describe(f.layout.Header, &f.layout.Vars[i])
		if !ok {
			return fmt.Errorf("variable %q has an invalid %s or %s", v.Name, attrType, attrShape)
		}
		f.variables, f.indices[v.Name] = append(f.variables, v), i
	}
	return nil
}

// describe undoes headerBuilder.add.
func describe(h *cdf.Header, stored *cdf.Var) (Variable, bool) {
	s, ok := storageIn(stored)
	v := Variable{Name: stored.Name, Type: s.basic, Shape: h.Shape(stored)}
	if h.IsRecord(stored) {
		shape, _ := cdf.Find(stored.Attrs, attrShape)
		if shape.Type != cdf.Int64 {
			return v, false
		}
		v.Shape = attrValues(shape).Interface().([]int64)
		ok = ok && checkShape(v.Shape) == nil && product(v.Shape) == 0
	}
	if s.pairs {
		if len(v.Shape) == 0 || v.Shape[len(v.Shape)-1] != 2 {
			return v, false
		}
		v.Shape = v.Shape[:len(v.Shape)-1]
	}
	if !h.IsRecord(stored) {
		for _, id := range stored.Dims[:len(v.Shape)] {
			v.Dims = append(v.Dims, h.Dims[id].Name)
		}
	}
	return v, ok
}

// lacks returns the error for a missing variable. It lists first those that the
// caller may have meant: the fields of that name, or its siblings.
func (f *File) lacks(name, item string) error {
	var near, others []string
	for _, v := range f.variables {
		if v.belongsTo(item) {
			near = append(near, v.String())
		} else {
			others = append(others, v.String())
		}
	}
	return errkind.Errorf(ErrNotFound, "%s: there is no variable %q: the file holds %s", f.path, name, someOf(append(near, others...)))
}

func (f *File) lacksAttr(name string) error {
	names := slices.Sorted(maps.Keys(f.Attrs()))
	for i := range names {
		names[i] = fmt.Sprintf("%q", names[i])
	}
	return errkind.Errorf(ErrNotFound, "%s: there is no attribute %q: the file holds %s", f.path, name, someOf(names))
}

func someOf(texts []string) string {
	const most = 20
	switch {
	case len(texts) == 0:
		return "none"
	case len(texts) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(texts[:most], ", "), len(texts)-most)
	}
	return strings.Join(texts, ", ")
}
