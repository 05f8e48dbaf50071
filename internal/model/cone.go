package model

import (
	"context"
	"slices"

	"github.com/dtio/dtio/internal/coord/wcs"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/value"
)

// Around chooses what lies within a cone: of an image the smallest box that holds
// it, and of a table the rows.
func (a *Array) Around(ctx context.Context, cone wcs.Cone) (*Array, error) {
	return a.around(ctx, cone, nil, a.ds.arraysOf(a.auxiliaries()))
}

// around finds the positions among a's fields or, if it has none, among the whole arrays
// that lie beside it. Names, unless empty, say which two they are.
func (a *Array) around(ctx context.Context, cone wcs.Cone, names []string, beside []*Array) (*Array, error) {
	if err := cone.Check(); err != nil {
		return nil, a.wrap(err)
	}
	system := a.World()
	if system != nil && a.v.Kind != value.Struct {
		switch {
		case system.SkyRefusal() != nil:
			return nil, a.wrap(system.SkyRefusal())
		case system.Sky == nil:
			return nil, a.Fail(errkind.ErrSelection, "it has no place on the sky: its world coordinates are %v", system)
		}
		return a.cutOut(system, cone)
	}
	positions, notes, err := a.positions(system, names, beside)
	if err != nil {
		return nil, a.wrap(err)
	}
	at := matchAxes(positions[0].axes, a.axes)[0]
	runs, err := rowsWithin(ctx, cone, positions)
	switch {
	case err != nil:
		return nil, err
	case runs == nil:
		return nil, a.Fail(errkind.ErrEmpty, "%v holds none of its %d positions in %s and %s", cone, a.axes[at].N, display.Name(positions[0].Name()), display.Name(positions[1].Name()))
	}
	return a.noting(notes...).with(func(s *selection) {
		s.axes = slices.Clone(s.axes)
		s.axes[at] = s.axes[at].pick(runs...)
	}), nil
}

// positions returns the decoded right ascensions and declinations along one of a's axes.
func (a *Array) positions(system *wcs.System, names []string, beside []*Array) (pair [2]*Array, notes []string, err error) {
	decoded := a.Decoded()
	candidates := decoded.Fields()
	for _, whole := range beside {
		candidates = append(candidates, decoded.aligned(whole))
	}
	columns := make([]wcs.Column, len(candidates))
	for i, c := range candidates {
		columns[i] = wcs.Column{Name: c.Name(), IsNumber: c.err == nil && len(c.axes) == 1 && isOneNumber(c.Type())}
		columns[i].Type, _ = c.Attrs().Text("TCTYP")
		columns[i].UCD, _ = c.Attrs().Text("TUCD")
	}
	found, notes, err := wcs.FindPositions(columns, names)
	if err != nil {
		return pair, nil, err
	}
	pair = [2]*Array{candidates[found[0]], candidates[found[1]]}
	_, holdsPixels := pair[0].Attrs().Get("TCRVL")
	switch {
	case system != nil && (len(names) == 0 || slices.Contains(system.Columns, found[0]) && slices.Contains(system.Columns, found[1])):
		return decoded.eventPositions(system)
	case holdsPixels:
		return pair, nil, errkind.Errorf(errkind.ErrUnsupported, "its column %s counts pixels (it has a TCRVL) that dtio cannot place on the sky", display.Name(pair[0].Name()))
	case pair[0].axes[0].dim != pair[1].axes[0].dim:
		return pair, nil, errkind.Errorf(errkind.ErrSelection, "%s and %s lie along different dimensions, so they are no list of positions", display.Name(pair[0].Name()), display.Name(pair[1].Name()))
	}
	return pair, notes, nil
}

func isOneNumber(t *value.Type) bool {
	return t.Kind == value.Number && t.Cell() == 1 && value.IsReal(t.Number)
}

// eventPositions works out where the rows lie from their pixels.
func (a *Array) eventPositions(system *wcs.System) (pair [2]*Array, notes []string, err error) {
	if err := system.SkyRefusal(); err != nil {
		return pair, nil, err
	}
	for i, name := range []string{"ra", "dec"} {
		pair[i] = a.aligned(newArray(a.ds, a.worldVariable(system, system.Axis(name))))
	}
	return pair, system.Axis("ra").Notes, nil
}

// rowsWithin returns the positions at which a pair of coordinates lies within a cone.
func rowsWithin(ctx context.Context, cone wcs.Cone, pair [2]*Array) (runs []grid.Run, err error) {
	var factors [2]float64
	for i, a := range pair {
		var known bool
		factors[i], known = wcs.DegreesIn(a.Units())
		if !known {
			return nil, a.Fail(errkind.ErrUnsupported, "its unit %q is no angle that dtio knows", a.Units())
		}
	}
	columns, holds := []*Column{pair[0].AsColumn(), pair[1].AsColumn()}, cone.Holder()
	scan := NewScan(columns, ScanOptions{})
	defer scan.Close()
	var ras, decs []float64
	err = scan.Each(ctx, BatchRows(columns, cachedBatch), func(first, _ int64, values []value.Values) error {
		ras, decs = values[0].Float64s(pair[0].Type(), ras), values[1].Float64s(pair[1].Type(), decs)
		for i, ra := range ras {
			if holds(ra*factors[0], decs[i]*factors[1]) {
				runs = grid.AppendIndex(runs, first+int64(i))
			}
		}
		return nil
	})
	return runs, err
}
