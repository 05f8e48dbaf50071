package fits

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/coord/wcs"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// worldHeader returns the values of cards as text.
func worldHeader(attrs value.Attrs) wcs.Header {
	h := make(wcs.Header, len(attrs))
	for _, a := range attrs {
		if _, isCommentary := a.Value.([]string); !isCommentary {
			h[a.Name] = strings.TrimSpace(textOf(a.Value))
		}
	}
	return h
}

// imageWorld returns what reads the world coordinates of an image, whose axes start with NAXIS1.
func imageWorld(axes []int64) func(value.Attrs) *wcs.System {
	return func(attrs value.Attrs) *wcs.System { return wcs.Read(worldHeader(attrs), axes) }
}

// eventWorld returns what reads the world coordinates of a table in which two
// columns count the pixels of an image of the sky (FITS 4.0, table 22). It returns
// nil for any other table.
func eventWorld(columns []*model.Variable) func(value.Attrs) *wcs.System {
	pair := []int{pixelColumn(columns, "RA", "X"), pixelColumn(columns, "DEC", "Y")}
	if min(pair[0], pair[1]) < 0 {
		return nil
	}
	return func(attrs value.Attrs) *wcs.System {
		system := wcs.Read(eventHeader(worldHeader(attrs), columns, pair), []int64{1, 1})
		system.Columns = pair
		return system
	}
}

// pixelColumn returns the column that counts pixels along a celestial axis, or -1.
// Of several it takes the one with the usual name, or else the first.
func pixelColumn(columns []*model.Variable, axis, usual string) int {
	counts := func(c *model.Variable) bool {
		kind, _ := c.Attrs.Text("TCTYP")
		_, hasReference := c.Attrs.Get("TCRVL")
		return strings.HasPrefix(kind, axis+"-") && hasReference && c.Refusal == nil && c.Kind == value.Number && len(c.Dims) == 0 && !isComplex(c.Type)
	}
	if i := slices.IndexFunc(columns, func(c *model.Variable) bool { return counts(c) && strings.EqualFold(c.Name, usual) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(columns, counts)
}

// eventHeader returns the header of the image whose axes are a pair of columns.
func eventHeader(table wcs.Header, columns []*model.Variable, pair []int) wcs.Header {
	image := wcs.Header{}
	take := func(key string, values ...string) {
		for _, value := range values {
			if value != "" && image[key] == "" {
				image[key] = value
			}
		}
	}
	for i, column := range pair {
		own, axis, n := worldHeader(columns[column].Attrs), strconv.Itoa(i+1), strconv.Itoa(column+1)
		for from, to := range map[string]string{"TCTYP": "CTYPE", "TCUNI": "CUNIT", "TCRVL": "CRVAL", "TCRPX": "CRPIX", "TCDLT": "CDELT", "TCROT": "CROTA"} {
			take(to+axis, own[from])
		}
		for from, to := range map[string]string{"LONP": "LONPOLE", "LATP": "LATPOLE", "EQUI": "EQUINOX", "RADE": "RADESYS"} {
			take(to, table[from+n])
		}
		for j, other := range pair {
			element, k := axis+"_"+strconv.Itoa(j+1), n+"_"+strconv.Itoa(other+1)
			take("PC"+element, table["TP"+k], table["TPC"+k])
			take("CD"+element, table["TC"+k], table["TCD"+k])
		}
		const parameters = 100
		for m := range parameters {
			suffix := "_" + strconv.Itoa(m)
			take("PV"+axis+suffix, table["TV"+n+suffix], table["TPV"+n+suffix])
		}
	}
	for _, key := range []string{"RADESYS", "RADECSYS", "EQUINOX", "EPOCH"} {
		take(key, table[key])
	}
	return image
}
