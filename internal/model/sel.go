package model

import (
	"context"
	"errors"
	"slices"

	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/coord"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/value"
)

// Sel chooses indices by coordinate: "lat=-15:15,lon=136,time=1981-12-31". A
// range is inclusive; one value takes the nearest and drops the dimension.
func (a *Array) Sel(ctx context.Context, text string) (*Array, error) {
	return a.sel(ctx, text, a.ds.arraysOf(a.auxiliaries()))
}

// SelOwn chooses among the values of an array of one dimension, as a term of Sel
// does among those of a coordinate.
func (a *Array) SelOwn(ctx context.Context, text string) (*Array, error) {
	c := a.Decoded()
	if err := c.whyNoSelector(a.Name()); err != nil {
		return nil, a.wrap(err)
	}
	return a.selAlong(ctx, c, coord.Term{Name: a.Name(), Text: text})
}

// sel is Sel with the whole of each auxiliary coordinate that a term may name.
func (a *Array) sel(ctx context.Context, text string, auxiliaries []*Array) (*Array, error) {
	terms, err := a.parseTerms(text)
	if err != nil {
		return nil, err
	}
	if system := a.World(); system != nil && a.v.Kind != value.Struct && len(terms) > 0 {
		auxiliaries = slices.Concat(auxiliaries, a.ds.arraysOf(a.worldVariables()))
		a, terms, err = a.selWorld(system, terms)
		if err != nil {
			return nil, err
		}
	}
	// Terms that may act together wait for the others, which may leave fewer dimensions.
	var waiting []coord.Term
	for _, term := range terms {
		c, err := a.selector(term.Name, auxiliaries)
		switch {
		case err != nil:
			err = a.wrap(err)
		case len(c.Dims()) > 1 || givesPlace(c, term):
			waiting = append(waiting, term)
		default:
			a, err = a.selAlong(ctx, c, term)
		}
		if err != nil {
			return nil, err
		}
	}
	for len(waiting) > 0 {
		a, waiting, err = a.selTogether(ctx, waiting, auxiliaries)
		if err != nil {
			return nil, err
		}
	}
	return a, nil
}

func (a *Array) parseTerms(text string) ([]coord.Term, error) {
	var terms []coord.Term
	seen := map[string]bool{}
	for _, item := range SplitTerms(text) {
		name, term, ok := cutName(item)
		if !ok || term == "" {
			return nil, a.Fail(errkind.ErrSelection, "%q is neither NAME=VALUE nor NAME=LOW:HIGH; the dimensions are %s", item, describeDims(a.Dims()))
		}
		if seen[name] {
			return nil, a.Fail(errkind.ErrSelection, "%q is selected twice", name)
		}
		seen[name], terms = true, append(terms, coord.Term{Name: name, Text: term})
	}
	return terms, nil
}

// givesPlace reports whether a term is one longitude or latitude of a station or
// a cell, as opposed to that of a grid's axis.
func givesPlace(c *Array, term coord.Term) bool {
	measures := c.Measures()
	return (measures == cf.Longitude || measures == cf.Latitude) && !coord.IsRange(term.Text) && !c.ds.isCoordinate(c.v)
}

// selAlong applies a term on a coordinate of one dimension.
func (a *Array) selAlong(ctx context.Context, c *Array, term coord.Term) (*Array, error) {
	p, err := coord.Choose(ctx, a.describe(c), term.Text)
	return a.takeAlong(c, []coord.Pick{p}, err)
}

// selTogether applies the first term, with those that act together with it, and
// returns the rest.
func (a *Array) selTogether(ctx context.Context, terms []coord.Term, auxiliaries []*Array) (b *Array, rest []coord.Term, err error) {
	var (
		first      *Array
		conditions []coord.Condition
		places     = map[cf.Axis]int{} // the term that gives each half of a place
		arrays     = make([]*Array, len(terms))
	)
	for i, term := range terms {
		c, err := a.selector(term.Name, auxiliaries)
		if err != nil {
			return nil, nil, a.wrap(err)
		}
		if i == 0 {
			first = c
		}
		if !slices.Equal(c.Dims(), first.Dims()) {
			rest = append(rest, term)
			continue
		}
		arrays[i], conditions = c, append(conditions, coord.Condition{Coordinate: a.describe(c), Text: term.Text})
		if givesPlace(c, term) {
			places[c.Measures()] = i
		}
	}
	switch {
	case len(places) == 2:
		lon, lat := places[cf.Longitude], places[cf.Latitude]
		b, err = a.selPlace(ctx, arrays[lon], arrays[lat], terms[lon].Text, terms[lat].Text)
		rest = slices.DeleteFunc(slices.Clone(terms), func(t coord.Term) bool { return t == terms[lon] || t == terms[lat] })
		return b, rest, err
	case len(first.Dims()) == 1:
		b, err = a.selAlong(ctx, first, terms[0])
		return b, terms[1:], err
	}
	picks, err := coord.Box(ctx, first.Shape(), conditions)
	b, err = a.takeAlong(first, picks, err)
	return b, rest, err
}

// selPlace takes the station or the cell that is nearest to a place.
func (a *Array) selPlace(ctx context.Context, lon, lat *Array, lonText, latText string) (*Array, error) {
	picks, err := coord.NearestPlace(ctx, coord.Places{
		Lon:   coord.Condition{Coordinate: a.describe(lon), Text: lonText},
		Lat:   coord.Condition{Coordinate: a.describe(lat), Text: latText},
		Shape: lon.Shape(),
		Scan: func(ctx context.Context, visit func(first int64, lon, lat *value.Values)) error {
			scan := NewScan([]*Column{lon.AsColumn(), lat.AsColumn()}, ScanOptions{})
			defer scan.Close()
			return scan.Each(ctx, lon.Batch(cachedBatch), func(first, _ int64, values []value.Values) error {
				visit(first, &values[0], &values[1])
				return nil
			})
		},
	})
	return a.takeAlong(lon, picks, err)
}

// describe presents one of a's coordinates to package coord.
func (a *Array) describe(c *Array) coord.Coordinate {
	dates := c.Dates()
	return coord.Coordinate{
		Name: c.Name(), Units: c.Units(), Type: c.Type(), Len: c.Len(), Measures: c.Measures(), Scan: c.Scan,
		OwnsDimension: c.ds.isCoordinate(c.v),
		// A date then means what the user sees in the output.
		MixedCalendar: a.times == value.TimesText && dates != nil && dates.Calendar == calendar.Standard,
	}
}

// takeAlong applies what package coord has picked along each of a coordinate's dimensions.
func (a *Array) takeAlong(c *Array, picks []coord.Pick, err error) (*Array, error) {
	if errors.Is(err, errkind.ErrSelection) { // an error in reading names the file already
		return nil, a.ds.wrap(err)
	} else if err != nil {
		return nil, err
	}
	kept := func(axes []axis) []axis {
		return slices.DeleteFunc(slices.Clone(axes), func(x axis) bool { return x.dropped })
	}
	dims := matchAxes(kept(c.axes), kept(a.axes))
	for i, p := range slices.Backward(picks) { // so that dropping one moves none of the others
		a = a.Take(dims[i], p)
	}
	return a, nil
}

// Take returns the array with only some positions along one of its Dims. They
// may be as scattered as they like.
func (a *Array) Take(dim int, p coord.Pick) *Array {
	return a.with(func(c *selection) {
		c.axes = taken(c.axes, dim, p)
		if p.Note != "" {
			c.notes = append(slices.Clip(c.notes), p.Note)
		}
	})
}

// Take returns the table with only some positions along one of its Dims.
func (t *Table) Take(dim int, p coord.Pick) *Table {
	u := *t
	u.arrange(taken(t.rows, dim, p))
	if p.Note != "" {
		return u.WithNote(p.Note)
	}
	return &u
}

func taken(axes []axis, dim int, p coord.Pick) []axis {
	axes = slices.Clone(axes)
	at := axisOfDim(axes, dim)
	axes[at] = axes[at].pick(p.Runs...)
	axes[at].dropped = p.Single
	return axes
}

// axisOfDim returns the position among axes of one of those that are not dropped.
func axisOfDim(axes []axis, dim int) int {
	return slices.IndexFunc(axes, func(x axis) bool {
		if !x.dropped {
			dim--
		}
		return dim < 0
	})
}

// Indices returns the file's indices that are chosen along one of Dims.
func (a *Array) Indices(dim int) grid.Indices { return a.axes[axisOfDim(a.axes, dim)].Indices }

// IsWhole reports whether the array has all the values that a file stores under its name.
func (a *Array) IsWhole() bool {
	return !a.ds.header.Derived && !slices.ContainsFunc(a.axes, func(x axis) bool { return x.N != x.dim.Len })
}

// IsSameAs reports whether two arrays choose the same elements of one variable.
func (a *Array) IsSameAs(b *Array) bool {
	return a.v == b.v && regionOf(a.axes).Equal(regionOf(b.axes))
}
