package wcs

import (
	"slices"
	"strings"
)

// restFrames are what AIPS writes where the standard has an algorithm's code.
// They name a standard of rest, and leave the axis linear.
var restFrames = []string{"LSR", "HEL", "OBS", "LSD", "GEO", "SOU", "GAL", "CMB", "BAR", "TOP"}

// readLinear completes an axis that is not celestial.
func (a *Axis) readLinear(r *reader) error {
	if err := a.refuseNonlinear(r); err != nil {
		return err
	}
	var along []int
	var steps, origins []float64
	for j, step := range r.row(a.number) {
		if step != 0 {
			along, steps, origins = append(along, j), append(steps, step), append(origins, r.origin(j))
		}
	}
	reference := r.number(key("CRVAL", a.number), 0)
	switch {
	case r.err != nil:
		return r.err
	case along == nil:
		return malformed("the step of its axis %q is zero", a.Type)
	}
	if err := r.refuseDistortions(a.number, along); err != nil {
		return err
	}
	a.Along, a.Notes = along, r.notes
	a.At = func(pixel []float64) float64 {
		offset := 0.0
		for i, step := range steps {
			offset += float64(step * (pixel[i] - origins[i])) // unfused, so that all processors agree
		}
		return reference + offset
	}
	return nil
}

func (a *Axis) refuseNonlinear(r *reader) error {
	// A code follows a name that hyphens pad to four letters (FITS 4.0, section 8.2).
	kind := strings.ToUpper(a.Type)
	hasCode := len(kind) >= 8 && kind[4] == '-' && (len(kind) == 8 || kind[8] == '-')
	switch {
	case hasCode && !slices.Contains(restFrames, kind[5:]), a.Name == "felo", a.Name == "multispe":
		return unsupported("its axis %q is not linear, and dtio works out only those that are", a.Type)
	case r.number("DC-FLAG", 0) > 0 && float64(a.number+1) == r.number("DISPAXIS", 1):
		return unsupported("its axis %q is not linear (DC-FLAG = %s), and dtio works out only those that are", a.Type, r.Header["DC-FLAG"])
	}
	return nil
}
