package fits

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/lazyregexp"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

var (
	// worldKeyword matches what ties pixels to the sky: the standard's keywords,
	// SIP distortions, IRAF's physical coordinates and DSS plate solutions.
	worldKeyword = lazyregexp.New(`^((WCSAXES|WCSNAME|LONPOLE|LATPOLE|(CTYPE|CUNIT|CRVAL|CRPIX|CDELT|CROTA|CNAME|CRDER|CSYER)\d+|` +
		`(PC|CD|PV|PS)\d+_\d+)[A-Z]?|(PC|CD)\d{6}|[AB]P?_(ORDER|\d+_\d+)|LTV\d|LTM\d_\d|WAT\d_\d+|WCSDIM|DISPAXIS|` +
		`CNPIX\d|PPO\d|AMD(RE)?[XY]\d+|PLT(RA|DEC)[A-Z]+)$`)
	// originKeyword matches those of them that count pixels along an axis.
	originKeyword = lazyregexp.New(`^(CRPIX|LTV|CNPIX)(\d+)[A-Z]?$`)
	// axisKeyword matches those that give an axis a scale, in one of the descriptions A to Z or the plain one.
	axisKeyword = lazyregexp.New(`^(?:(?:CTYPE|CRVAL|CDELT|CD\d+_|PC\d+_)(\d+[A-Z]?)|LTM\d_(\d))$`)
	// lookupKeyword matches the distortions that lie in other HDUs, or in cards that share a keyword.
	lookupKeyword = lazyregexp.New(`^((C[PQ](DIS|ERR|ERROR)|D[PQ])\d+[A-Z]?|D2IM(DIS|ERR)?\d*|D2IMEXT|NPOLEXT|AXISCORR)$`)
)

// An axisCut says which pixels remain along an axis.
type axisCut struct {
	// step is 0 if the pixels are not evenly spaced, or are none.
	start, step int64
	dropped     bool
}

// imageAttrs returns the attributes that hold for the chosen pixels, and says which
// world coordinates it had to leave out.
func imageAttrs(t *model.Table) (attrs value.Attrs, notes []string) {
	c := t.Values()[0]
	attrs, notes = withoutLookups(slices.Concat(c.DecodedAttrs().Without("units"), t.Attrs()))
	cuts := cutsOf(t, attrs)
	if isBox(cuts) && !slices.ContainsFunc(attrs, isTabulated) {
		return withAxisCount(moveOrigins(attrs, cuts), len(t.Shape())), notes
	}
	kept, lost := remainingAxes(attrs, cuts)
	if lost != nil {
		notes = append(notes, "the output lacks the world coordinates "+strings.Join(lost, ", ")+", which its header cannot give for these pixels")
	}
	return append(slices.DeleteFunc(attrs, func(a value.Attr) bool { return worldKeyword.MatchString(a.Name) }), kept...), notes
}

// withoutLookups takes out the distortions that the output would only refer to.
func withoutLookups(attrs value.Attrs) (kept value.Attrs, notes []string) {
	var kinds []string
	for _, a := range attrs {
		if lookupKeyword.MatchString(a.Name) && (strings.Contains(a.Name, "DIS") || a.Name == "AXISCORR") {
			kinds = append(kinds, a.Name)
		}
	}
	if kinds == nil {
		return attrs, nil
	}
	loss := "the distortion in " + strings.Join(kinds, ", ") + " is left out"
	kept = slices.DeleteFunc(attrs, func(a value.Attr) bool { return lookupKeyword.MatchString(a.Name) })
	kept = append(kept, value.Attr{Name: "HISTORY", Value: "dtio: " + loss})
	return kept, []string{loss + " of the output, whose world coordinates are off by that much"}
}

// isTabulated reports whether a card says that an axis's values lie in another HDU.
func isTabulated(a value.Attr) bool {
	kind, _ := a.Value.(string)
	return strings.HasPrefix(a.Name, "CTYPE") && strings.HasSuffix(kind, "-TAB")
}

// cutsOf returns what remains along each axis, NAXIS1 first. It returns nil if the
// table's axes are not those that the attributes count pixels along.
func cutsOf(t *model.Table, attrs value.Attrs) []axisCut {
	region, dropped := t.Values()[0].Array.Chosen()
	stated, isStated := attrs.Float("NAXIS")
	isStack := t.Dataset().Header().Derived && stated == float64(len(region)-1)
	describesMore := slices.ContainsFunc(descriptionsOf(attrs), func(d *description) bool { return float64(d.axes) > stated })
	switch sources := t.Sources(); {
	case isStack && dropped[0]:
		region, dropped = region[1:], dropped[1:]
	case isStack && describesMore: // the new axis is not the one that has its number
		region[0], stated = grid.Indices{}, stated+1
	case isStack:
		stated++
	case sources != nil && sources.SoleAxis() >= 0: // one header does not count the pixels of several images
		region[sources.SoleAxis()] = grid.Indices{}
	}
	hasCoordinates := slices.ContainsFunc(t.Columns(), func(c *model.Column) bool { return c.Role == model.RoleDimension && !c.IsIndex() })
	if hasCoordinates || isStated && stated != float64(len(region)) {
		return nil
	}
	cuts := make([]axisCut, 0, len(region))
	for i, x := range slices.Backward(region) {
		cut := axisCut{dropped: dropped[i]}
		if len(x.Runs) == 1 {
			cut.start, cut.step = x.Runs[0].Start, x.Runs[0].Step
		}
		cuts = append(cuts, cut)
	}
	return cuts
}

// isBox reports whether the pixels are a box whose axes have kept their numbers.
func isBox(cuts []axisCut) bool {
	for i, cut := range cuts {
		if cut.step != 1 || !cut.dropped && i > 0 && cuts[i-1].dropped {
			return false
		}
	}
	return cuts != nil
}

// moveOrigins makes the world coordinates follow a box.
func moveOrigins(attrs value.Attrs, cuts []axisCut) value.Attrs {
	if slices.ContainsFunc(cuts, func(cut axisCut) bool { return cut.start != 0 }) {
		attrs = withOrigins(attrs)
	}
	for i, a := range attrs {
		match := originKeyword.FindStringSubmatch(a.Name)
		if match == nil {
			continue
		}
		axis, _ := strconv.Atoi(match[2])
		origin, isNumber := realOf(a)
		if !isNumber || axis < 1 || axis > len(cuts) || cuts[axis-1].start == 0 {
			continue
		}
		// CNPIX is the image's corner on the plate, and the others lie in the image.
		shift := -float64(cuts[axis-1].start)
		if match[1] == "CNPIX" {
			shift = -shift
		}
		attrs[i].Value = []float64{origin + shift}
	}
	return attrs
}

// realOf returns an attribute that is one number, even if it is written in quotes.
func realOf(a value.Attr) (float64, bool) {
	if text, isText := a.Value.(string); isText {
		return asReal(text)
	}
	return value.Attrs{a}.Float(a.Name)
}

// withOrigins spells out the origins that a header leaves at their default of
// zero (FITS 4.0, section 8.2), since those must move too.
func withOrigins(attrs value.Attrs) value.Attrs {
	has := map[string]bool{}
	for _, a := range attrs {
		has[a.Name] = true
	}
	for _, a := range attrs {
		match := axisKeyword.FindStringSubmatch(a.Name)
		if match == nil {
			continue
		}
		origin := "CRPIX" + match[1]
		if match[1] == "" {
			origin = "LTV" + match[2]
		}
		if !has[origin] {
			attrs, has[origin] = append(attrs, value.Attr{Name: origin, Value: []float64{0}}), true
		}
	}
	return attrs
}

// withAxisCount adds the WCSAXES that a header needs if it describes more axes than
// the image has, as that of a plane of a cube does. It must come before the others.
func withAxisCount(attrs value.Attrs, axes int) value.Attrs {
	var counts value.Attrs
	for _, d := range descriptionsOf(attrs) {
		if _, isStated := attrs.Get("WCSAXES" + d.letter); !isStated && d.axes > axes {
			counts = append(counts, value.Attr{Name: "WCSAXES" + d.letter, Value: []int64{int64(d.axes)}})
		}
	}
	return append(counts, attrs...)
}
