package cf

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cftime"
	"github.com/dtio/dtio/internal/model"
)

func (c conventions) setClock(coding *model.Coding) {
	units := Text(c.attrs, "units")
	if _, _, err := cftime.Units(units, ""); errors.Is(err, cftime.ErrNotTime) {
		return
	}
	epoch, step, err := cftime.Units(units, Text(c.Group.calendarOwner(c.Variable, c.attrs), "calendar"))
	clock := &model.Clock{Kind: model.Time, Unit: time.Microsecond, Epoch: epoch.UnixMicro(), Step: step.Microseconds()}
	if step == time.Nanosecond { // which microseconds would cut short
		clock.Unit, clock.Epoch, clock.Step = step, epoch.UnixNano(), 1
		if err == nil && !time.Unix(0, clock.Epoch).Equal(epoch) {
			err = errors.New("nanosecond timestamps do not reach its epoch")
		}
	}
	switch {
	case err == nil:
		coding.Clock = clock
		if c.Type == datatype.Int64 && !c.unsigned {
			// xarray writes numpy's NaT as it is, without a _FillValue.
			coding.Missing = append(coding.Missing, int64(math.MinInt64))
		}
	case !errors.Is(err, cftime.ErrNotTime):
		coding.Notes = append(coding.Notes, fmt.Sprintf("%v, so the times stay numbers in %q", err, units))
	}
}
