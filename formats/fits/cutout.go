package fits

import (
	"context"
	"regexp"
	"slices"
	"strconv"

	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
)

var (
	// worldKeyword matches what ties pixels to the sky: the standard's keywords,
	// SIP distortions, IRAF's physical coordinates and DSS plate solutions.
	worldKeyword = regexp.MustCompile(`^((WCSAXES|WCSNAME|LONPOLE|LATPOLE|(CTYPE|CUNIT|CRVAL|CRPIX|CDELT|CROTA|CNAME|CRDER|CSYER)\d+|` +
		`(PC|CD|PV|PS)\d+_\d+)[A-Z]?|(PC|CD)\d{6}|[AB]P?_(ORDER|\d+_\d+)|LTV\d|LTM\d_\d|CNPIX\d|PPO\d|AMD(RE)?[XY]\d+|PLT(RA|DEC)[A-Z]+)$`)
	// originKeyword matches those of them that count pixels along an axis.
	originKeyword = regexp.MustCompile(`^(CRPIX|LTV|CNPIX)(\d+)[A-Z]?$`)
	// axisKeyword matches those that give an axis a scale, in one of the descriptions A to Z or the plain one.
	axisKeyword = regexp.MustCompile(`^(?:(?:CTYPE|CRVAL|CDELT|CD\d+_|PC\d+_)(\d+[A-Z]?)|LTM\d_(\d))$`)
)

// imageAttrs returns the attributes that hold for the chosen pixels. World
// coordinates move with a cutout, and are dropped after any other slice.
func imageAttrs(ctx context.Context, t *model.Table) (model.Attrs, error) {
	c := t.Values()[0]
	attrs := slices.Concat(c.DecodedAttrs().Without("units"), t.Attrs())
	starts, err := cutoutStarts(ctx, t)
	if starts == nil {
		return slices.DeleteFunc(attrs, func(a model.Attr) bool { return worldKeyword.MatchString(a.Name) }), err
	}
	if slices.ContainsFunc(starts, func(start int64) bool { return start != 0 }) {
		attrs = withOrigins(attrs)
	}
	for i, a := range attrs {
		match := originKeyword.FindStringSubmatch(a.Name)
		if match == nil {
			continue
		}
		axis, _ := strconv.Atoi(match[2])
		origin, isNumber := attrs.Float(a.Name)
		if !isNumber || axis < 1 || axis > len(starts) || starts[axis-1] == 0 {
			continue
		}
		// CNPIX is the image's corner on the plate, and the others lie in the image.
		if attrs[i].Value = []float64{origin - float64(starts[axis-1])}; match[1] == "CNPIX" {
			attrs[i].Value = []float64{origin + float64(starts[axis-1])}
		}
	}
	return attrs, nil
}

// withOrigins spells out the origins that a header leaves at their default of
// zero (FITS 4.0, section 8.2), since those must move too.
func withOrigins(attrs model.Attrs) model.Attrs {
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
			attrs, has[origin] = append(attrs, model.Attr{Name: origin, Value: []float64{0}}), true
		}
	}
	return attrs
}

// cutoutStarts returns the first index along each axis, NAXIS1 first. It returns
// nil unless the pixels are a box whose axes have kept their numbers.
func cutoutStarts(ctx context.Context, t *model.Table) ([]int64, error) {
	starts, dropped := []int64{}, false
	for _, c := range slices.Backward(t.Columns()) {
		if c.Role != model.RoleDimension {
			continue
		}
		isKept := len(c.Array.Dims()) > 0
		if !c.IsIndex() || c.Array.Len() == 0 || dropped && isKept {
			return nil, nil
		}
		dropped = !isKept
		var v model.Values
		if err := c.Array.Read(ctx, &v, 0, min(c.Array.Len(), 2)); err != nil {
			return nil, err
		}
		indices := rawbytes.As[int64](v.Data)
		if len(indices) == 2 && indices[1] != indices[0]+1 {
			return nil, nil
		}
		starts = append(starts, indices[0])
	}
	return starts, nil
}
