package wcs

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
)

// A Header has the value of each keyword as text, without quotes.
type Header map[string]string

// key returns a keyword with the numbers of axes, as "CD1_2" for 0 and 1.
func key(stem string, axes ...int) string {
	for i, axis := range axes {
		if i > 0 {
			stem += "_"
		}
		stem += strconv.Itoa(axis + 1)
	}
	return stem
}

// axisCount returns WCSAXES, or else the highest number that a CTYPE has.
func (h Header) axisCount() int {
	if n, err := strconv.Atoi(h["WCSAXES"]); err == nil {
		return n
	}
	n := maxAxes
	for n > 0 && h[key("CTYPE", n-1)] == "" {
		n--
	}
	return n
}

// A reader reads numbers from a header, and keeps the first error.
type reader struct {
	Header
	axes  int
	err   error
	notes []string
}

func (r *reader) has(key string) bool { return r.Header[key] != "" }

func (r *reader) number(key string, absent float64) float64 {
	if !r.has(key) {
		return absent
	}
	x, err := strconv.ParseFloat(strings.Replace(strings.ToUpper(r.Header[key]), "D", "E", 1), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		r.err = cmp.Or(r.err, malformed("%s is %q, which is not a number", key, r.Header[key]))
		return absent
	}
	return x
}

func malformed(format string, args ...any) error {
	return errkind.Errorf(errkind.ErrMalformed, format, args...)
}

func unsupported(format string, args ...any) error {
	return errkind.Errorf(errkind.ErrUnsupported, format, args...)
}

// hasMatrix reports whether the header has any element of the PC or the CD matrix.
func (r *reader) hasMatrix(stem string) bool {
	for name := range r.Header {
		numbers, found := strings.CutPrefix(name, stem)
		isElement := strings.Trim(numbers, "0123456789") == "_" || len(numbers) == 6 && strings.HasPrefix(numbers, "00")
		if found && isElement {
			return true
		}
	}
	return false
}

// element returns an element of a matrix, which a draft of the standard wrote as PC001002.
func (r *reader) element(stem string, i, j int, absent float64) float64 {
	return r.number(key(stem, i, j), r.number(fmt.Sprintf("%s%03d%03d", stem, i+1, j+1), absent))
}

// row returns how much world axis i grows with each pixel along every axis. PC
// takes precedence over CD, and both over CROTA, which the sky alone has.
func (r *reader) row(i int) []float64 {
	row := make([]float64, r.axes)
	if !r.hasMatrix("PC") && r.hasMatrix("CD") {
		for j := range row {
			row[j] = r.element("CD", i, j, 0)
		}
		if slices.ContainsFunc(row, func(x float64) bool { return x != 0 }) {
			return row
		}
		if r.has(key("CDELT", i)) {
			r.notes = append(r.notes, fmt.Sprintf("the CD matrix leaves out axis %d, so %s gives its step", i+1, key("CDELT", i)))
		}
	}
	step := r.number(key("CDELT", i), 1)
	for j := range row {
		identity := 0.0
		if i == j {
			identity = 1
		}
		row[j] = step * r.element("PC", i, j, identity)
	}
	return row
}

// origin returns the reference pixel along an axis, counted from 0.
func (r *reader) origin(axis int) float64 { return r.number(key("CRPIX", axis), 0) - 1 }

// refuseDistortions refuses the corrections that a header may ask for on any
// axis. Setting the keyword aside is the user's way to do without one.
func (r *reader) refuseDistortions(world int, along []int) error {
	keys := []string{key("CQDIS", world)}
	for _, j := range along {
		keys = append(keys, key("CPDIS", j), key("D2IMDIS", j))
	}
	keys = append(keys, "AXISCORR")
	keys = slices.DeleteFunc(keys, func(key string) bool { return !r.has(key) })
	if len(keys) == 0 {
		return nil
	}
	err := unsupported("its world coordinates have a distortion (%s = %q) that dtio does not apply", keys[0], r.Header[keys[0]])
	return errkind.WithHint(err, errkind.Setting("ignore-attr "+strings.Join(keys, ",")), "does without it")
}
