package gridded

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// share is add for a variable that another table may have brought already.
func (p *planner) share(ctx context.Context, name string, a *model.Array) (*Var, error) {
	path := a.Variable().Path()
	identity := fmt.Sprintf("%q %q %#v", name, path, a.Dims())
	if v := p.shared[identity]; v != nil {
		return v, checkSame(ctx, v.source, a)
	}
	v := p.add(name, a)
	p.shared[identity] = v
	if p.byPath[path] == nil {
		p.byPath[path] = v
	}
	return v, nil
}

// checkSame refuses two arrays of one name and shape that have different values.
func checkSame(ctx context.Context, a, b *model.Array) error {
	if a.IsSameAs(b) {
		return nil
	}
	var sums [2]string
	for i, c := range []*model.Array{a, b} {
		sum := sha256.New()
		if err := c.Decoded().Scan(ctx, func(_ int64, v *value.Values) { sum.Write(v.Data) }); err != nil {
			return err
		}
		sums[i] = string(sum.Sum(nil))
	}
	if sums[0] != sums[1] {
		return b.Fail(errkind.ErrSelection, "the tables disagree on its values, so they cannot be written together")
	}
	return nil
}

// attach ties coordinates to the values of their table, where no attribute does
// yet. The scalars that dropped dimensions leave belong to all. An auxiliary
// coordinate that some of the values name, such as a height, is only theirs.
func attach(values, auxiliaries, scalars []*Var) {
	unclaimed := slices.DeleteFunc(auxiliaries, func(c *Var) bool {
		return slices.ContainsFunc(values, func(v *Var) bool { return v.names(c) })
	})
	for _, c := range append(scalars, unclaimed...) {
		for _, v := range values {
			if !v.names(c) {
				v.coordinates = append(v.coordinates, c.Name)
			}
		}
	}
}

// names reports whether the variable's coordinates attribute names another.
func (v *Var) names(other *Var) bool {
	listed, _ := v.source.Attrs().Get("coordinates")
	return slices.ContainsFunc(cf.LinkedNames(value.Attrs{listed}), func(name string) bool {
		return v.source.Neighbour(name) == other.source.Variable()
	})
}

// relink makes the attributes that name variables true of the output.
func (p *planner) relink() {
	// These are declared to lie in other files (CF 1.11, section 2.6.3).
	external := strings.Fields(cf.Text(p.Attrs, "external_variables"))
	for _, v := range p.Vars {
		if v.source.Dataset().Header().Coordinates {
			v.Attrs = cf.Relinked(v.Attrs, func(name string) string {
				if target := p.target(v, name); target != nil {
					return target.Name
				}
				if slices.Contains(external, name) {
					return name
				}
				return ""
			})
		}
		if len(v.coordinates) > 0 {
			names := append(strings.Fields(cf.Text(v.Attrs, "coordinates")), v.coordinates...)
			v.setAttr("coordinates", strings.Join(names, " "))
		}
		if !v.source.IsWhole() || v.Array.Dataset() != v.source.Dataset() {
			v.Attrs = v.Attrs.Without("actual_range")
		}
	}
}

// target returns the variable that holds what an attribute of v names, or nil.
func (p *planner) target(v *Var, name string) *Var {
	named := v.source.Neighbour(name)
	if named == nil {
		return nil
	}
	return p.byPath[named.Path()]
}
