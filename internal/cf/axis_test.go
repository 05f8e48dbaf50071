package cf

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/internal/value"
)

func TestAxisOf(t *testing.T) {
	for _, c := range []struct {
		name, units string
		attrs       value.Attrs
		want        Axis
	}{
		{"COADSX", "degrees_east", nil, Longitude},
		{"y", "degreeN", nil, Latitude},
		{"Longitude", "", nil, Longitude},
		{"lon", "m", nil, NoAxis},
		{"rlat", "degrees", attrs("standard_name", "grid_latitude"), Latitude},
		{"x", "km", attrs("axis", "X"), NoAxis},
		{"valid", "hours since 2000-1-1", nil, Time},
		{"t", "s", attrs("axis", "T"), Time},
		{"z", "m", attrs("positive", "down"), Vertical},
		{"plev", "Pa", nil, Vertical},
	} {
		assert.Equal(t, c.want, AxisOf(c.name, c.units, c.attrs), c.name)
	}
}
