package cdf

import (
	"fmt"
	"math"

	"github.com/dtio/dtio/internal/checked"
)

// Layout checks h, and places its variables one after another behind the
// header, those with records last. It sets Size, RecordSize and every Begin.
// A zero Version becomes the oldest that holds the data.
func (h *Header) Layout() error {
	if err := h.checkContents(); err != nil {
		return err
	}
	if err := h.measure(); err != nil {
		return err
	}
	versions := []Version{h.Version}
	if h.Version == 0 {
		versions = []Version{CDF1, CDF2, CDF5}
	}
	for _, h.Version = range versions {
		if err := h.place(); err != nil {
			return err
		}
		if h.fitsVersion() {
			return h.checkPlaces()
		}
	}
	return fmt.Errorf("%w: %v cannot hold these types or sizes", ErrLimit, h.Version)
}

// checkContents refuses what Parse or the NetCDF library would not read back.
func (h *Header) checkContents() error {
	attrs := len(h.Attrs)
	for _, v := range h.Vars {
		attrs += len(v.Attrs)
		if len(v.Dims) > MaxRank {
			return fmt.Errorf("%w: variable %q has more than %d dimensions", ErrLimit, v.Name, MaxRank)
		}
		if err := checkAttrs(v.Attrs); err != nil {
			return fmt.Errorf("variable %q: %w", v.Name, err)
		}
	}
	if len(h.Dims) > MaxDims || len(h.Vars) > MaxVars || attrs > MaxAttrs {
		return fmt.Errorf("%w: it has %d dimensions, %d variables and %d attributes, of at most %d, %d and %d",
			ErrLimit, len(h.Dims), len(h.Vars), attrs, MaxDims, MaxVars, MaxAttrs)
	}
	if h.Records < 0 {
		return invalid("it has %d records", h.Records)
	}
	if err := checkNames("dimensions", h.Dims, func(d Dim) string { return d.Name }); err != nil {
		return err
	}
	if err := checkNames("variables", h.Vars, func(v Var) string { return v.Name }); err != nil {
		return err
	}
	return checkAttrs(h.Attrs)
}

func checkAttrs(attrs []Attr) error {
	for _, a := range attrs {
		if !a.Type.valid() || int64(len(a.Data))%a.Type.Size() != 0 {
			return invalid("attribute %q has %d bytes of %v", a.Name, len(a.Data), a.Type)
		}
	}
	return checkNames("attributes", attrs, func(a Attr) string { return a.Name })
}

func checkNames[T any](what string, items []T, nameOf func(T) string) error {
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		name := nameOf(item)
		if err := CheckName(name); err != nil {
			return err
		}
		if seen[name] {
			return fmt.Errorf("two %s are named %q", what, name)
		}
		seen[name] = true
	}
	return nil
}

// fileOrder returns the variables in the order of their values.
func (h *Header) fileOrder() []*Var {
	vars := make([]*Var, 0, len(h.Vars))
	for _, record := range []bool{false, true} {
		for i := range h.Vars {
			if v := &h.Vars[i]; h.IsRecord(v) == record {
				vars = append(vars, v)
			}
		}
	}
	return vars
}

func (h *Header) place() error {
	h.Size = int64(len(h.Encode()))
	if h.Size > MaxHeader {
		return fmt.Errorf("%w: it takes %d bytes, of at most %d MiB", ErrLimit, h.Size, MaxHeader>>20)
	}
	offset := h.Size
	for _, v := range h.fileOrder() {
		var ok bool
		v.Begin = offset
		if offset, ok = checked.Add(offset, Pad(h.SlabSize(v))); !ok {
			return overflows(v)
		}
	}
	return nil
}

// fitsVersion applies the limits of CDF-1 and CDF-2, in which only the last
// variable of the file may be of any size.
func (h *Header) fitsVersion() bool {
	if h.Version == CDF5 {
		return true
	}
	const maxLen = math.MaxInt32 - 3
	maxBegin, maxSlab := int64(math.MaxInt32), int64(maxLen)
	if h.Version == CDF2 {
		maxBegin, maxSlab = math.MaxInt64, math.MaxUint32-3
	}
	for _, d := range h.Dims {
		if d.Len > maxLen {
			return false
		}
	}
	vars := h.fileOrder()
	for i, v := range vars {
		if v.Type > Double || !classic(v.Attrs) || v.Begin > maxBegin || h.SlabSize(v) > maxSlab && i < len(vars)-1 {
			return false
		}
	}
	return h.Records <= maxLen && classic(h.Attrs)
}

func classic(attrs []Attr) bool {
	for _, a := range attrs {
		if a.Type > Double {
			return false
		}
	}
	return true
}
