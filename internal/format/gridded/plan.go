// Package gridded plans what an output of named arrays holds: its dimensions, its
// variables with their coordinates and bounds, their attributes and their fill
// values. The writers of NetCDF and Zarr only lay the plan out.
package gridded

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// A Format is what a plan needs to know of the output's format.
type Format struct {
	Name string // for messages
	// SafeName returns a name that the format allows.
	SafeName func(name string) string
	// Rich says that the format has bools, float16s, complex numbers and strings,
	// and that no value is missing by default. NetCDF classic is not rich.
	Rich bool
	// InOrder says that the writer reads the variables through [Plan.Scan].
	InOrder bool
}

// A Plan is all that an output holds. Its names are final and unique.
type Plan struct {
	Attrs value.Attrs
	Dims  []model.Dim
	Vars  []*Var
	// Scan, if the format is InOrder, reads the Array of each of Vars, and the
	// caller must close it. What planning has had to decode is not decoded again.
	Scan *model.Scan
}

// bookkeepingPrefix starts the attributes that make a file a checkpoint, which a copy is not.
const bookkeepingPrefix = "dtio_"

// A planner is a plan in the making.
type planner struct {
	Plan
	format Format

	dims               map[model.Dim]model.Dim // the output's, by the input's
	dimNames, varNames model.NameSet
	byPath             map[string]*Var // the first that holds each of the input's variables
	shared             map[string]*Var // by identity, so that tables can share one
	lists              []*model.Array  // which no such format holds
}

// NewPlan plans the output of tables, which agree on the coordinates that they share.
//
// Variables that follow the CF conventions keep their stored values, and bring
// along those that their attributes name. Others are decoded. To find the width
// of text, or a fill value that no value equals, it reads the values.
func NewPlan(ctx context.Context, format Format, tables ...*model.Table) (*Plan, error) {
	if len(tables) == 0 || slices.Contains(tables, nil) {
		return nil, errors.New("there is no table to write")
	}
	tables = slices.Clone(tables)
	for i, t := range tables {
		asGrid, err := t.AsGrid(ctx)
		if err != nil {
			return nil, err
		}
		tables[i] = asGrid
	}
	p := &planner{
		format: format, dims: map[model.Dim]model.Dim{}, dimNames: model.NameSet{}, varNames: model.NameSet{},
		byPath: map[string]*Var{}, shared: map[string]*Var{},
	}
	p.Attrs = slices.DeleteFunc(slices.Clone(tables[0].Attrs()), func(a value.Attr) bool { return strings.HasPrefix(a.Name, bookkeepingPrefix) })
	for _, t := range tables {
		if err := p.addColumns(ctx, t.WithTimes(value.TimesUTC)); err != nil {
			return nil, err
		}
	}
	for _, t := range tables {
		for _, a := range t.WithTimes(value.TimesUTC).Linked() {
			if _, err := p.share(ctx, a.Name(), a); err != nil {
				return nil, err
			}
		}
	}
	if err := p.leaveOutLists(); err != nil {
		return nil, err
	}
	if err := p.unwrapLongitudes(ctx); err != nil {
		return nil, err
	}
	for _, v := range p.Vars {
		v.chooseForm(format)
	}
	p.relink()
	if err := p.survey(ctx); err != nil {
		return nil, err
	}
	return &p.Plan, nil
}

func (p *planner) addColumns(ctx context.Context, t *model.Table) error {
	if err := t.Check(); err != nil {
		return err
	}
	for _, d := range t.Dims() {
		p.dim(d)
	}
	var values, auxiliaries, scalars []*Var
	for _, c := range t.Columns() {
		if c.IsIndex() {
			continue
		}
		before := len(p.Vars)
		if t.IsRecords() && c.Role == model.RoleValue {
			p.add(c.Name, c.Array)
			values = append(values, p.Vars[before:]...)
			continue
		}
		v, err := p.share(ctx, c.Name, c.Array)
		switch {
		case err != nil:
			return err
		case c.Role == model.RoleValue:
			values = append(values, p.Vars[before:]...)
		case v != nil:
			v.IsCoordinate = true
			if c.Role == model.RoleAuxiliary {
				auxiliaries = append(auxiliaries, v)
			} else if len(v.Dims) == 0 {
				scalars = append(scalars, v)
			}
		}
	}
	attach(values, auxiliaries, scalars)
	return nil
}

// claim returns a name like the given one that the format allows and that is not
// yet taken. It shortens a name for which a suffix would be too long.
func (p *planner) claim(taken model.NameSet, name string) string {
	name = p.format.SafeName(name)
	unique := taken.Claim(name)
	if excess := len(unique) - len(p.format.SafeName(unique)); excess > 0 && excess < len(name) {
		return p.claim(taken, strings.ToValidUTF8(name[:len(name)-excess], ""))
	}
	return unique
}

// dim returns the output's dimension for one of the input's, and adds it if it is new.
func (p *planner) dim(d model.Dim) model.Dim {
	out, ok := p.dims[d]
	if !ok {
		out = model.Dim{Name: p.claim(p.dimNames, d.Name), Len: d.Len, Unlimited: d.Unlimited}
		p.dims[d], p.Dims = out, append(p.Dims, out)
	}
	return out
}

// add plans an array as one variable, and returns that. It returns nil for a
// struct, which becomes a variable for each field, and for lists.
func (p *planner) add(name string, a *model.Array) *Var {
	switch a.Type().Kind {
	case value.List:
		p.lists = append(p.lists, a)
		return nil
	case value.Struct:
		for _, f := range a.Fields() {
			p.add(name+"_"+f.Name(), f)
		}
		return nil
	}
	v := &Var{Array: a, source: a}
	for _, d := range a.Dims() {
		v.Dims = append(v.Dims, p.dim(d))
	}
	if a.IsDimensionCoordinate() && len(v.Dims) == 1 {
		name, v.IsCoordinate = v.Dims[0].Name, true // which is all that ties them
	}
	v.Name = p.claim(p.varNames, name)
	p.Vars = append(p.Vars, v)
	return v
}

// leaveOutLists notes the columns of lists, or refuses them if there is nothing else.
func (p *planner) leaveOutLists() error {
	if len(p.lists) == 0 {
		return nil
	}
	// Where a table's columns can be chosen, one that is lost is an error.
	onlyLists := !slices.ContainsFunc(p.Vars, func(v *Var) bool { return !v.IsCoordinate })
	for _, a := range p.lists {
		err := a.Fail(errkind.ErrValue, "%s cannot hold lists whose lengths vary; Parquet, Arrow and FITS can", p.format.Name)
		if onlyLists || !a.Dataset().Header().Coordinates {
			return err
		}
		a.Dataset().Resources().Note(err.Error() + "; it is left out")
	}
	return nil
}

// survey reads the variables whose form depends on their values, and then adds
// the dimensions that lie within an element.
func (p *planner) survey(ctx context.Context) (err error) {
	scan := p.startScan()
	defer func() {
		if err != nil || !p.format.InOrder {
			scan.Close()
		}
	}()
	for i, v := range p.Vars {
		if err := v.Array.Check(); err != nil {
			return err
		}
		if v.survey != nil {
			each := func(visit func(*value.Values)) error {
				return scan.EachOf(ctx, i, func(_ int64, values *value.Values) { visit(values) })
			}
			if err := v.survey(each); err != nil {
				return err
			}
		}
		for _, d := range v.inner {
			v.Dims = append(v.Dims, p.dim(d))
		}
	}
	if p.format.InOrder {
		p.Scan = scan
	}
	return nil
}

// startScan returns one scan of all the variables, so that those which share
// their bytes or chunks take one pass over them.
func (p *planner) startScan() *model.Scan {
	var (
		columns     []*model.Column
		options     model.ScanOptions
		interleaved int
	)
	for _, v := range p.Vars {
		columns, options.Revisit = append(columns, v.Array.AsColumn()), append(options.Revisit, v.survey != nil && p.format.InOrder)
		if len(v.Dims) > 1 && v.Dims[0].Unlimited {
			interleaved++
		}
	}
	options.ByColumn = interleaved < 2 || !p.format.InOrder
	return model.NewScan(columns, options)
}
