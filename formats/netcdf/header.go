package netcdf

import (
	"fmt"
	"slices"

	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/format/gridded"
	"github.com/dtio/dtio/internal/model"
)

var classic = gridded.Format{Name: "NetCDF classic", SafeName: cdf.SafeName, InOrder: true}

// headerOf lays a plan out. With narrow, attributes need no CDF-5 if they fit 32 bits.
func headerOf(plan *gridded.Plan, narrow bool) (*cdf.Header, error) {
	h, ids := &cdf.Header{Attrs: encodeAttrs(plan.Attrs, narrow)}, map[string]int{}
	for id, d := range plan.Dims {
		h.Dims, ids[d.Name] = append(h.Dims, cdf.Dim{Name: d.Name, Len: d.Len}), id
	}
	for _, v := range plan.Vars {
		stored := cdf.Var{Name: v.Name, Attrs: encodeAttrs(v.Attrs, narrow)}
		stored.Type, _ = cdf.TypeOf(v.Type) // the plan has only classic types
		for _, d := range v.Dims {
			stored.Dims = append(stored.Dims, ids[d.Name])
		}
		h.Vars = append(h.Vars, stored)
	}
	if err := chooseRecords(h, plan.Dims); err != nil {
		return nil, err
	}
	return h, h.Layout()
}

// chooseRecords chooses the record dimension: one without indices, which no other
// can be, or else the source's.
func chooseRecords(h *cdf.Header, dims []model.Dim) error {
	isAlwaysFirst := slices.Repeat([]bool{true}, len(dims))
	for _, v := range h.Vars {
		for _, id := range v.Dims[min(1, len(v.Dims)):] {
			isAlwaysFirst[id] = false
		}
	}
	record := slices.IndexFunc(dims, func(d model.Dim) bool { return d.Len == 0 })
	for id, d := range dims {
		if d.Len == 0 && (id != record || !isAlwaysFirst[id]) {
			return fmt.Errorf("dimension %q is empty, which only a variable's first may be", d.Name)
		}
		if record < 0 && d.Unlimited && isAlwaysFirst[id] {
			record = id
		}
	}
	if record >= 0 {
		h.Records, h.Dims[record].Len = h.Dims[record].Len, 0
	}
	return nil
}
