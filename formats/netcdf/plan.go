package netcdf

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/model"
)

// A plan is the header of a file to be written, and the source of each variable.
type plan struct {
	table   *model.Table
	header  cdf.Header
	outputs []*output

	dimIDs             map[model.Dim]int
	dimNames, varNames model.NameSet
	planned            map[*model.Variable]bool
	scalars            []string // the coordinates of dropped dimensions
}

func newPlan(t *model.Table) (*plan, error) {
	if err := t.Check(); err != nil {
		return nil, err
	}
	p := &plan{
		table: t, dimIDs: map[model.Dim]int{}, dimNames: model.NameSet{}, varNames: model.NameSet{},
		planned: map[*model.Variable]bool{},
	}
	p.header.Attrs = encodeAttrs(slices.DeleteFunc(slices.Clone(t.Attrs()), func(a model.Attr) bool {
		return strings.HasPrefix(a.Name, checkpointPrefix) // a copy is no checkpoint
	}), !p.fromNetCDF())
	for _, d := range t.Dims() {
		p.dimID(d)
	}
	for _, c := range t.Columns() {
		if c.IsIndex() {
			continue
		}
		if c.Role == model.RoleDimension && len(c.Array.Dims()) == 0 {
			p.scalars = append(p.scalars, c.Name)
		}
		if err := p.add(c.Name, c.Array, c.Role == model.RoleValue); err != nil {
			return nil, err
		}
	}
	return p, p.addCompanions()
}

// startScan returns the one scan that reads all the outputs, so that those which
// share their bytes or chunks take one pass over them.
func (p *plan) startScan() *model.Scan {
	var columns []*model.Column
	options, interleaved := model.ScanOptions{}, 0
	for _, o := range p.outputs {
		columns, options.Revisit = append(columns, o.array.AsColumn()), append(options.Revisit, o.survey != nil)
		if dims := o.array.Dims(); len(dims) > 1 && dims[0].Unlimited {
			interleaved++
		}
	}
	options.ByColumn = interleaved < 2
	scan := model.NewScan(columns, options)
	for i, o := range p.outputs {
		o.scan, o.column = scan, i
	}
	return scan
}

// settle completes the header, for which it reads the outputs that need a survey.
func (p *plan) settle(ctx context.Context) error {
	for _, o := range p.outputs {
		if err := p.declare(ctx, o); err != nil {
			return err
		}
	}
	if err := p.settleRecords(); err != nil {
		return err
	}
	for i, o := range p.outputs {
		o.stored = &p.header.Vars[i]
	}
	if err := p.header.Layout(); err != nil {
		return p.fail("%w", err)
	}
	return nil
}

func (p *plan) fromNetCDF() bool { return p.table.Dataset().Header().Format == "netcdf" }

func (p *plan) fail(format string, args ...any) error {
	return model.Errorf(model.ErrValue, "%s: NetCDF cannot hold it: %w", p.table.Dataset().Header().Name, fmt.Errorf(format, args...))
}

// dimID returns a dimension's index, and adds it if it is new.
func (p *plan) dimID(d model.Dim) int {
	id, ok := p.dimIDs[d]
	if !ok {
		id = len(p.header.Dims)
		p.dimIDs[d] = id
		p.header.Dims = append(p.header.Dims, cdf.Dim{Name: p.dimNames.Claim(cdf.SafeName(d.Name)), Len: d.Len})
	}
	return id
}

// add plans an array as one variable, or a struct as one for each field.
func (p *plan) add(name string, a *model.Array, isValue bool) error {
	if err := a.Check(); err != nil {
		return err
	}
	if a.Type().Kind == model.Struct {
		for _, f := range a.Fields() {
			if err := p.add(name+"_"+f.Name(), f, isValue); err != nil {
				return err
			}
		}
		return nil
	}
	prepare := newDecodedOutput
	// In a checkpoint's copy, values that equal a default fill need protecting.
	if p.fromNetCDF() && !isCheckpoint(p.table.Dataset().Header().Attrs) {
		prepare = newStoredOutput
	}
	o, err := prepare(a, name)
	if err != nil {
		return err
	}
	o.name, o.isValue = name, isValue
	p.outputs, p.planned[a.Variable()] = append(p.outputs, o), true
	return nil
}

// declare adds an output to the header.
func (p *plan) declare(ctx context.Context, o *output) error {
	if o.survey != nil {
		if err := o.survey(ctx); err != nil {
			return err
		}
	}
	if o.isValue {
		o.attrs = p.withScalarCoordinates(o.attrs)
	}
	v := cdf.Var{Name: p.varNames.Claim(cdf.SafeName(o.name)), Type: o.typ, Attrs: append(encodeAttrs(o.attrs, !p.fromNetCDF()), o.fillAttr()...)}
	for _, d := range slices.Concat(o.array.Dims(), o.inner) {
		v.Dims = append(v.Dims, p.dimID(d))
	}
	p.header.Vars = append(p.header.Vars, v)
	return nil
}

// withScalarCoordinates names the coordinates of dropped dimensions in a
// coordinates attribute, which is all that ties them to the variable now.
func (p *plan) withScalarCoordinates(attrs model.Attrs) model.Attrs {
	given, _ := attrs.Text("coordinates")
	names := strings.Fields(given)
	listed := len(names)
	for _, name := range p.scalars {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == listed {
		return attrs
	}
	return withAttr(attrs, "coordinates", strings.Join(names, " "))
}

// withAttr sets an attribute in a copy of attrs.
func withAttr(attrs model.Attrs, name string, value any) model.Attrs {
	return append(slices.Clip(attrs.Without(name)), model.Attr{Name: name, Value: value})
}

// addCompanions adds the variables that CF attributes of the others point to.
func (p *plan) addCompanions() error {
	if !p.fromNetCDF() {
		return nil
	}
	for _, o := range p.outputs {
		for _, link := range []string{"bounds", "climatology", "grid_mapping", "formula_terms"} {
			text, _ := o.attrs.Text(link)
			// The last two may name several, as in "crs: x y wgs84: lat lon" and "sigma: lev ps: PS".
			for _, name := range append([]string{text}, strings.Fields(strings.ReplaceAll(text, ":", " "))...) {
				if a := p.table.Companion(name); a != nil && !p.planned[a.Variable()] {
					if err := p.add(name, a, false); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

// settleRecords chooses the record dimension: one without indices, which no
// other can be, or else the source's.
func (p *plan) settleRecords() error {
	record := -1
	for d, id := range p.dimIDs {
		if d.Unlimited && p.isAlwaysFirst(id) && (record < 0 || id < record) {
			record = id
		}
	}
	empty := slices.IndexFunc(p.header.Dims, func(d cdf.Dim) bool { return d.Len == 0 })
	for id, d := range p.header.Dims {
		if d.Len == 0 && (id != empty || !p.isAlwaysFirst(id)) {
			return p.fail("dimension %q is empty, which only a variable's first may be", d.Name)
		}
	}
	if empty >= 0 {
		record = empty
	}
	if record >= 0 {
		p.header.Records, p.header.Dims[record].Len = p.header.Dims[record].Len, 0
	}
	return nil
}

func (p *plan) isAlwaysFirst(id int) bool {
	return !slices.ContainsFunc(p.header.Vars, func(v cdf.Var) bool { return len(v.Dims) > 0 && slices.Contains(v.Dims[1:], id) })
}
