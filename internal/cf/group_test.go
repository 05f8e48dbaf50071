package cf

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/value"
)

func TestCalendarsAreInherited(t *testing.T) {
	const days = "days since 2000-01-01"
	file := map[string]value.Attrs{
		"time":    attrs("units", days, "calendar", "noleap", "bounds", "edges"),
		"reftime": attrs("units", days, "calendar", "noleap", "climatology", "span"),
	}
	var asked []string
	lookup := func(name string) value.Attrs {
		asked = append(asked, name)
		return file[name]
	}
	listed := NewGroup(lookup, func() []string { return []string{"time", "reftime"} })
	for _, c := range []struct {
		Variable
		attrs    value.Attrs
		inherits bool
	}{
		{Variable{Name: "edges", Dims: []string{"time", "n"}, Group: NewGroup(lookup, nil)}, attrs("units", "hours since 2000-01-01"), true},
		{Variable{Name: "span", Dims: []string{"n"}, Group: listed}, attrs("units", days), true},
		{Variable{Name: "start", Dims: []string{"time"}, Group: listed}, attrs("units", days), true},
		{Variable{Name: "start", Group: listed}, attrs("units", days, "coordinates", "height reftime"), true},
		{Variable{Name: "start", Dims: []string{"time"}, Group: listed}, attrs("units", "days since 1999-01-01"), false},
		{Variable{Name: "start", Dims: []string{"time"}, Group: listed}, attrs("units", days, "calendar", "standard"), false},
		{Variable{Name: "start", Dims: []string{"time"}}, attrs("units", days), false},
	} {
		c.Type = datatype.Float64
		assert.Equal(t, c.inherits, c.Coding(c.attrs).Clock == nil, "%s %v", c.Name, c.attrs)
	}

	asked = nil
	v := Variable{Name: "tas", Dims: []string{"time"}, Type: datatype.Float32, Group: listed}
	v.Coding(attrs("units", "K"))
	assert.Empty(t, v.InheritedUnits(attrs("units", "K")))
	assert.Empty(t, asked, "an ordinary variable needs no other")
}
