package cf

import (
	"slices"
	"strings"
	"sync"

	"github.com/dtio/dtio/internal/value"
)

// A Group gives a variable the attributes of its neighbours, from which it may
// inherit units and a calendar. It asks for them only when it needs them, and
// is safe for concurrent use if its functions are. A nil Group is empty.
type Group struct {
	attrs   func(name string) value.Attrs
	parents func() map[string]value.Attrs
}

// NewGroup returns the group in which attrs gives the attributes of a variable,
// or nil if there is none of that name. It must not describe that variable by
// calling the group again.
//
// If names is not nil, it lists the variables, and the owner of cell bounds is
// found whatever it is called. A format in which it is costly to read every
// variable's attributes passes nil.
func NewGroup(attrs func(name string) value.Attrs, names func() []string) *Group {
	return &Group{attrs: attrs, parents: sync.OnceValue(func() map[string]value.Attrs {
		if names == nil {
			return nil
		}
		parents := map[string]value.Attrs{}
		for _, name := range names() {
			parent := attrs(name)
			for _, bounds := range BoundsOf(parent) {
				if bounds != name && parents[bounds] == nil {
					parents[bounds] = parent
				}
			}
		}
		return parents
	})}
}

// BoundsOf returns the names of the variables that hold the cell bounds of a
// coordinate (CF 1.11, sections 7.1 and 7.4).
func BoundsOf(attrs value.Attrs) []string {
	var names []string
	for _, link := range []string{"bounds", "climatology"} {
		if name := Text(attrs, link); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// parent returns the attributes of the coordinate whose cell bounds v holds, or nil.
func (g *Group) parent(v Variable) value.Attrs {
	if g == nil || len(v.Dims) == 0 {
		return nil
	}
	// Bounds have their coordinate's dimensions, and mostly a name such as time_bnds.
	likely := []string{v.Dims[0]}
	if i := strings.LastIndexByte(v.Name, '_'); i > 0 {
		likely = append(likely, v.Name[:i])
	}
	for _, name := range likely {
		if name == "" || name == v.Name {
			continue
		}
		if attrs := g.attrs(name); slices.Contains(BoundsOf(attrs), v.Name) {
			return attrs
		}
	}
	return g.parents()[v.Name]
}

// calendarOwner returns the attributes that give the calendar of a time: its
// own, those of the coordinate that it bounds, or those of a coordinate of its
// own that has the same units.
func (g *Group) calendarOwner(v Variable, attrs value.Attrs) value.Attrs {
	if g == nil || namesCalendar(attrs) {
		return attrs
	}
	if parent := g.parent(v); namesCalendar(parent) {
		return parent
	}
	for _, name := range slices.Concat(v.Dims, strings.Fields(Text(attrs, "coordinates"))) {
		if name == "" || name == v.Name {
			continue
		}
		coordinate := g.attrs(name)
		if namesCalendar(coordinate) && Text(coordinate, "units") == Text(attrs, "units") {
			return coordinate
		}
	}
	return attrs
}

func namesCalendar(attrs value.Attrs) bool {
	_, explicit := attrs.Get("month_lengths")
	return explicit || Text(attrs, "calendar") != ""
}
