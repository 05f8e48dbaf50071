package plot

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cell"
	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// captionDigits are the significant digits of a number in a subtitle.
const captionDigits = 7

// titles returns the user's title or else the usual one, over the coordinates that
// are fixed and any remarks.
func (p *plan) titles(ctx context.Context, usual string, remarks ...string) (Titles, error) {
	var parts []string
	for _, c := range p.table.Columns() {
		if c.Role == model.RoleValue || c.Array.Len() != 1 {
			continue
		}
		text, err := describeFixed(ctx, c)
		if err != nil {
			return Titles{}, err
		}
		parts = append(parts, c.Name+" = "+text)
	}
	// A reduction has no coordinate left to tell what became of its dimensions.
	if methods := cf.Text(p.table.Values()[0].Attrs, "cell_methods"); methods != "" && p.table.Dataset().Header().Derived {
		parts = append(parts, methods)
	}
	parts = slices.Concat(parts, p.fixedInWorld(), remarks)
	return Titles{display.Escape(cmp.Or(p.Title, usual)), display.Escape(strings.Join(parts, ",  "))}, nil
}

// describeFixed returns the only value of a coordinate, with its unit.
func describeFixed(ctx context.Context, c *model.Column) (string, error) {
	a, unit := c.Array, c.Units
	if a.Dates() != nil {
		unit = ""
		if !a.Dates().Calendar.IsUnix() || a.Type().Kind == value.Number {
			a = a.WithTimes(value.TimesText)
		}
	}
	var v value.Values
	if err := a.Read(ctx, &v, 0, 1); err != nil {
		return "", err
	}
	text := string(cell.Append(nil, a.Type(), &v, 0, captionDigits))
	text = strings.TrimSuffix(strings.TrimSuffix(text, "T00:00:00Z"), "T00:00:00")
	return strings.TrimSpace(text + " " + unit), nil
}

// titleOf returns the title of a picture of some columns.
func titleOf(columns []*model.Column) string {
	if len(columns) == 1 {
		return longName(columns[0].Array)
	}
	return strings.Join(namesOf(columns), ", ")
}

func namesOf(columns []*model.Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

// longName returns the fullest name that the file gives an array.
func longName(a *model.Array) string {
	for _, name := range []string{"long_name", "standard_name", "OBJECT"} {
		if text := cf.Text(a.Attrs(), name); text != "" {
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

// isAnomaly reports whether the file calls an array's values departures from a norm.
func isAnomaly(a *model.Array) bool {
	names := strings.ToLower(strings.Join([]string{a.Name(), cf.Text(a.Attrs(), "long_name"), cf.Text(a.Attrs(), "standard_name")}, " "))
	return strings.Contains(names, "anomal") || strings.EqualFold(a.Name(), "anom")
}

// quantityOf returns what an array's values are, once [reals] has converted them.
func quantityOf(a *model.Array) Quantity {
	q := Quantity{Label: withUnit(a.Name(), unitOf(a)), Scale: Index}
	if isNameless(a) {
		q.Label = withUnit("value", unitOf(a))
	}
	switch number := a.Type().Number; {
	case a.Dates() != nil:
		q.Scale, q.Calendar = Time, a.Dates().Calendar
	case number == datatype.Float16 || number == datatype.Float32 || number == datatype.Float64:
		q.Scale = Number
	}
	return q
}

// unitOf returns what an axis says of an array's numbers, or "".
func unitOf(a *model.Array) string {
	switch t := a.Type(); {
	case a.IsIndex():
		return "index"
	case t.Kind == value.Time || t.Kind == value.Date:
		return "UTC"
	case t.Calendar != nil:
		return t.Calendar.Calendar.String() + " calendar"
	case t.Kind == value.Duration:
		return strings.TrimPrefix(t.Unit.String(), "1")
	case a.IsRaw():
		return "as stored"
	}
	return a.Units()
}

func withUnit(name, unit string) string {
	if unit != "" {
		name += " (" + unit + ")"
	}
	return display.Escape(name)
}
