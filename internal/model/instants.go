package model

import (
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// Counting returns a variable to take the place of an array of times, whose coding
// has a calendar. It holds other instants, as float64s in the array's own units.
// Those may not give all of them back exactly.
func (a *Array) Counting(instants []calendar.Instant, along Dim) (v *Variable, exact bool) {
	coding, numbers, exact := a.Coding(), make([]float64, len(instants)), true
	for i, instant := range instants {
		numbers[i] = coding.Calendar.Number(instant)
		back, ok := coding.Calendar.Instant(numbers[i])
		exact = exact && ok && back == instant
	}
	return &Variable{
		Name: a.Name(), Group: a.v.Group, Dims: []Dim{along}, Type: datatype.Float64, Attrs: a.Attrs().Without(CodingAttrs...),
		Storage: &storage.Memory{Block: storage.Block{Data: rawbytes.Of(numbers)}, Shape: []int64{along.Len}, Size: 8},
		Coding:  func(value.Attrs) value.Coding { return value.Coding{Clock: coding.Clock, Calendar: coding.Calendar} },
	}, exact
}
