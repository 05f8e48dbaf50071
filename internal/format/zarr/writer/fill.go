package writer

import (
	"math"
	"slices"

	"github.com/dtio/dtio/internal/value"
)

const (
	fillAttr    = "_FillValue"
	missingAttr = "missing_value"
)

// chooseFill makes the value that marks missing ones the fill value, so that a
// chunk of nothing else need not be written.
func (a *array) chooseFill() {
	switch text, _ := a.attrs.Text(fillAttr); {
	case a.typ.IsReal():
		a.settleMissing()
		a.fill = a.elementOf(fillAttr)
	case a.typ.Kind == 'S' && a.version == 2 && text != "" && int64(len(text)) <= a.typ.Size:
		a.fill = append([]byte(text), make([]byte, int(a.typ.Size)-len(text))...)
	default:
		// It marks nothing as missing, and xarray fails on it.
		a.attrs = a.attrs.Without(fillAttr)
	}
	if a.version == 2 || a.fill != nil {
		return
	}
	if a.typ.IsReal() {
		a.fill = a.elementOf(missingAttr)
	}
	if a.fill == nil {
		a.fill = a.defaultFill
	}
	if a.fill == nil && a.typ.Kind == 'f' {
		a.fill = a.typ.Element(math.NaN())
	}
	if a.fill == nil {
		a.fill = make([]byte, a.typ.Size)
	}
}

// settleMissing puts the two attributes in the form in which xarray reads them from JSON.
func (a *array) settleMissing() {
	// A _FillValue that is not one value of the array's type goes in the list of the others.
	if fill, ok := a.attrs.Get(fillAttr); ok && a.elementOf(fillAttr) == nil {
		numbers := append(a.attrs.Numbers(fillAttr), a.attrs.Numbers(missingAttr)...)
		a.attrs = a.attrs.Without(fillAttr)
		if len(numbers) > 0 {
			fill.Name, fill.Value = missingAttr, a.typ.Typed(numbers, true)
			a.attrs = append(slices.Clip(a.attrs.Without(missingAttr)), fill)
		}
	}
	// JSON has no NaN, but both versions have a spelling for it as a _FillValue.
	if missing, _ := a.attrs.Float(missingAttr); a.typ.Kind != 'f' || !math.IsNaN(missing) {
		return
	}
	fill, hasFill := a.attrs.Float(fillAttr)
	a.attrs = append(slices.Clip(a.attrs.Without(fillAttr, missingAttr)), value.Attr{Name: fillAttr, Value: []float64{math.NaN()}})
	if hasFill && !math.IsNaN(fill) {
		a.attrs = append(a.attrs, value.Attr{Name: missingAttr, Value: []float64{fill}})
	}
}

// elementOf returns the element that an attribute of one number gives, or nil.
func (a *array) elementOf(name string) []byte {
	if numbers := a.attrs.Numbers(name); len(numbers) == 1 {
		return a.typ.Element(numbers[0])
	}
	return nil
}
