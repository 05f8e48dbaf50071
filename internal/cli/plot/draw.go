// Package plot draws a selection as a heat map or a line. [Draw] reads a
// table and chooses between them; [HeatMap] and [Line] only render.
package plot

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/model"
)

// Options are the user's wishes for a picture.
type Options struct {
	Title string
	Range Range
	// Paired draws the second of two one-dimensional columns against the first.
	Paired bool
	// Note receives remarks for the user.
	Note func(text string)
}

// Draw returns the picture of a table's first column of real numbers or, failing that, of times.
func Draw(ctx context.Context, t *model.Table, o Options) (*image.RGBA, error) {
	if err := t.Check(); err != nil { // a sample could step over the end of a cut file
		return nil, err
	}
	columns := t.Values()
	if o.Paired && len(columns) == 2 && !slices.ContainsFunc(columns, isNotSeries) {
		return drawPair(ctx, t, o)
	}
	chosen := slices.IndexFunc(columns, func(c *model.Column) bool { return isReal(c) && scaleOf(c.Array) != Time })
	if chosen < 0 { // a table's times are seldom what it is about
		chosen = slices.IndexFunc(columns, isReal)
	}
	if chosen < 0 {
		return nil, refuse(t, "%q holds %s values, and only real numbers and times can be drawn", columns[0].Name, columns[0].Type)
	}
	if len(columns) > 1 {
		o.Note(fmt.Sprintf("drew %s, one of %d; --var or --columns chooses another", columns[chosen].Name, len(columns)))
	}
	s, err := takeSample(ctx, t, chosen)
	if err != nil {
		return nil, err
	}
	if _, ok := finiteRange(s.values); !ok {
		o.Note("every value in the picture is missing or infinite")
	}
	titles := Titles{display.Escape(cmp.Or(o.Title, longName(s.array))), s.caption}
	if len(s.axes) == 1 {
		return Line{Titles: titles, X: s.axes[0].Axis, Values: s.values, Label: label(s.array), Scale: scaleOf(s.array), Range: o.Range}.Draw()
	}
	h, err := s.heatMap(ctx)
	if err != nil {
		return nil, err
	}
	h.Titles, h.Label, h.Scale, h.Range = titles, label(s.array), scaleOf(s.array), o.Range
	return h.Draw()
}

func drawPair(ctx context.Context, t *model.Table, o Options) (*image.RGBA, error) {
	x, err := takeSample(ctx, t, 0)
	if err != nil {
		return nil, err
	}
	y, err := takeSample(ctx, t, 1)
	if err != nil {
		return nil, err
	}
	title := cmp.Or(o.Title, y.array.Name()+" against "+x.array.Name())
	return Line{
		Titles: Titles{display.Escape(title), y.caption},
		X:      Axis{Label: label(x.array), Scale: scaleOf(x.array), Values: x.values},
		Values: y.values, Label: label(y.array), Scale: scaleOf(y.array), Range: o.Range, Scatter: !monotonic(x.values),
	}.Draw()
}

func refuse(t *model.Table, format string, args ...any) error {
	return model.Errorf(model.ErrSelection, "%s: %s", t.Dataset().Header().Name, fmt.Sprintf(format, args...))
}

func isReal(c *model.Column) bool { return isRealType(c.Type) }

func isRealType(t *model.Type) bool {
	return t.Number != nil && t.Number != datatype.Complex64 && t.Number != datatype.Complex128
}

func isNotSeries(c *model.Column) bool {
	return !isReal(c) || len(c.Array.Dims()) != 1 || len(c.Type.Shape) > 0
}

// longName returns the fullest name that the file gives an array.
func longName(a *model.Array) string {
	for _, name := range []string{"long_name", "standard_name", "OBJECT"} {
		if text, _ := a.Attrs().Text(name); strings.TrimSpace(text) != "" {
			return text
		}
	}
	if isNameless(a) {
		return filepath.Base(a.Dataset().Header().Name)
	}
	return a.Name()
}

// isNameless reports whether an array has only the name that its format gives to all.
func isNameless(a *model.Array) bool {
	return slices.Contains([]string{"data", "PRIMARY", "0"}, a.Name())
}

// label returns an array's name and unit.
func label(a *model.Array) string {
	name, unit := a.Name(), a.Units()
	if isNameless(a) {
		name = "value"
	}
	switch t := a.Type(); {
	case a.IsIndex():
		unit = "index"
	case t.Kind == model.Time || t.Kind == model.Date:
		unit = "UTC"
	case t.Kind == model.Duration:
		unit = strings.TrimPrefix(t.Unit.String(), "1")
	case a.IsRaw():
		unit = "as stored"
	}
	if unit != "" {
		name += " (" + unit + ")"
	}
	return display.Escape(name)
}

func scaleOf(a *model.Array) Scale {
	switch t := a.Type(); {
	case t.Kind == model.Time || t.Kind == model.Date:
		return Time
	case t.Number == datatype.Float16 || t.Number == datatype.Float32 || t.Number == datatype.Float64:
		return Number
	}
	return Index
}
