// Package reduce takes the mean, the sum, the least or the greatest of a table's
// values along some dimensions, and by periods of time. The result is a table again,
// whose values are worked out box by box as they are read.
//
// The order in which a cell adds up its values depends only on the input's shape and
// chunks. So the result is the same on any number of cores and for any output.
package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// A Method is what is made of the values. Its text is CF's word for it (CF 1.11, appendix E).
type Method string

// The methods.
const (
	Mean Method = "mean"
	Sum  Method = "sum"
	Min  Method = "minimum"
	Max  Method = "maximum"
)

// ByArea is the Weight that stands for the cosine of the latitude.
const ByArea = "area"

// Options describe a reduction. Without a Method there is none.
type Options struct {
	Method Method
	Dims   []string
	// By is "year", "month", "year-month", "day" or empty.
	By string
	// Weight is "area", the name of a variable, or empty.
	Weight string
}

func invalid(format string, args ...any) error {
	return errkind.Errorf(errkind.ErrSelection, format, args...)
}

// Check refuses options that suit no table.
func (o Options) Check() error {
	_, knownPeriod := periods[o.By]
	switch {
	case o.Method == "" && o.By != "":
		return errkind.WithHint(invalid("grouping by %s needs a reduction of the time", o.By), "mean time", "gives one")
	case o.Method == "" && o.Weight != "":
		return errkind.WithHint(invalid("weights need a mean or a sum"), "mean lat,lon", "gives one")
	case o.Method != "" && len(o.Dims) == 0:
		return invalid("a %s needs the dimensions to take it along", o.Method)
	case o.By != "" && !knownPeriod:
		return invalid("%q is no period: use year, month, year-month or day", o.By)
	case o.Weight != "" && (o.Method == Min || o.Method == Max):
		return invalid("weights are for a mean or a sum, and would not change a %s", o.Method)
	}
	return nil
}

// Apply reduces each table along those of the dimensions that it has. Values that
// a table's filter drops count as missing. It reads only the times that it groups.
func Apply(ctx context.Context, tables []*model.Table, o Options) ([]*model.Table, error) {
	if err := o.Check(); err != nil || o.Method == "" {
		return tables, err
	}
	leading, unknown := -1, slices.Clone(o.Dims)
	for i, t := range tables {
		found, others := t.FindAxes(o.Dims)
		unknown = slices.DeleteFunc(unknown, func(name string) bool { return !slices.Contains(others, name) })
		if leading < 0 && slices.Contains(found, true) {
			leading = i
		}
	}
	if len(unknown) > 0 {
		return nil, inTable(tables[0], invalid("there is no dimension %q to take the %s along; the dimensions are %s",
			unknown[0], o.Method, dimNames(tables[0])))
	}
	var results []*model.Table
	var leftOut []error
	for i, t := range tables {
		result, err := reduceTable(ctx, t, o, i == leading)
		if errors.Is(err, errNoNumbers) {
			leftOut = append(leftOut, err)
		} else if err != nil {
			return nil, err
		} else {
			results = append(results, result)
		}
	}
	if len(results) == 0 {
		return nil, leftOut[0]
	}
	for _, err := range leftOut {
		results[0] = results[0].WithNote(err.Error() + "; it is left out")
	}
	return results, nil
}

func inTable(t *model.Table, err error) error {
	return fmt.Errorf("%s: %w", t.Dataset().Header().Name, err)
}

func dimNames(t *model.Table) string {
	var names []string
	for _, d := range t.Dims() {
		names = append(names, d.Name)
	}
	return cmp.Or(display.Names(names), "none")
}

// A reduction is the options, resolved for one table.
type reduction struct {
	Options
	table   *model.Table // masked, and with times as numbers
	axes    []model.TableAxis
	reduced []bool    // for each of axes
	groups  *grouping // or nil
	weights *weights  // or nil
}

// errNoNumbers marks a table none of whose values can be reduced.
var errNoNumbers = errors.New("no numbers")

// reduceTable passes over the grouping and the weights if they do not suit a table,
// unless it is the first that is reduced.
func reduceTable(ctx context.Context, t *model.Table, o Options, leading bool) (*model.Table, error) {
	plain := t.WithTimes(value.TimesUTC)
	r := &reduction{Options: o}
	r.axes, _ = plain.Axes()
	r.reduced, _ = plain.FindAxes(o.Dims)
	if !slices.Contains(r.reduced, true) {
		return t, nil
	}
	var err error
	if r.groups, err = r.group(ctx, plain, leading); err != nil {
		return nil, err
	}
	if r.weights, err = r.weigh(plain, leading); err != nil {
		return nil, err
	}
	if r.table, err = plain.Masked(); err != nil {
		return nil, err
	}
	result, err := r.derive()
	if err != nil {
		return nil, err
	}
	return result.WithTimes(t.Times()), nil
}

func (r *reduction) derive() (*model.Table, error) {
	d := model.Derivation{Axes: slices.Clone(r.axes), Replaced: map[string]*model.Variable{}}
	for i, x := range r.axes {
		if r.reduced[i] {
			d.Gone = append(d.Gone, x.Dim)
			x.Dim.Len = max(x.Dim.Len, 1)
			d.Axes[i] = model.TableAxis{Dim: x.Dim, Indices: grid.Of(grid.Range(0, 1)), Dropped: true, Reduced: true}
		}
	}
	if g := r.groups; g != nil {
		d.Axes[g.axis] = model.TableAxis{Dim: g.labels.Dims[0], Indices: grid.All(g.count()), Labels: g.labels}
	}
	var refusal error
	var leftOut []string
	for _, p := range r.table.Parts(nil, false) {
		if p.Role != model.RoleValue || p.Array.Type().Kind == value.Struct || r.groups != nil && p.Array.Variable() == r.groups.times {
			continue
		}
		if v := r.variable(p.Array, d.Axes); v != nil {
			d.Replaced[p.Key] = v
			continue
		}
		leftOut = append(leftOut, p.Array.Name())
		refusal = p.Array.Fail(errors.Join(errkind.ErrSelection, errNoNumbers), "values of type %v have no %s", p.Array.Type(), r.Method)
	}
	if len(d.Replaced) == 0 && refusal != nil {
		return nil, refusal
	}
	if len(leftOut) > 0 {
		d.Notes = append(d.Notes, fmt.Sprintf("left out %s, whose values have no %s", display.Names(leftOut), r.Method))
	}
	if r.Weight != "" && r.weights == nil {
		d.Notes = append(d.Notes, fmt.Sprintf("the %s of %s is not weighted, since the weights lie along other dimensions", r.Method, r.table.ValueNames()))
	}
	return r.table.Derive(d)
}

// variable returns the reduction of one array, or nil if its type has none.
func (r *reduction) variable(a *model.Array, axes []model.TableAxis) *model.Variable {
	result := resultType(a.Type(), r.Method, r.weights != nil)
	if result == nil {
		return nil
	}
	c := r.computation(a, result)
	for i, x := range axes {
		c.Dims[i] = x.Dim
	}
	v := c.Variable(a)
	earlier, _ := v.Attrs.Text("cell_methods")
	v.Attrs = append(slices.Clip(v.Attrs.Without("cell_methods", "actual_range")),
		value.Attr{Name: "cell_methods", Value: strings.TrimSpace(earlier + " " + r.cellMethods())})
	return v
}

// cellMethods says what was done (CF 1.11, section 7.3).
func (r *reduction) cellMethods() string {
	var words, remarks []string
	for i, x := range r.axes {
		if r.reduced[i] {
			words = append(words, x.Dim.Name+":")
		}
	}
	if r.groups != nil {
		remarks = append(remarks, "by "+r.By)
	}
	if r.weights != nil {
		remarks = append(remarks, "weighted by "+r.weights.description)
	}
	words = append(words, string(r.Method))
	if remarks != nil {
		words = append(words, "("+strings.Join(remarks, ", ")+")")
	}
	return strings.Join(words, " ")
}
