package fits

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/dtio/dtio/internal/lazyregexp"
	"github.com/dtio/dtio/internal/value"
)

// A reservation gives keywords a meaning, and so limits their values.
type reservation struct {
	keys   *lazyregexp.Regexp
	allows func(value any) bool
}

// reservations has those of FITS 4.0, sections 4.4, 6, 7, 8 and 9. The first that matches counts.
var reservations = []reservation{
	// These are deprecated, or describe parts that a file of another format did not have.
	{lazyregexp.New(`^(EPOCH|BLOCKED|P(TYPE|SCAL|ZERO)\d+|TC(TYP|UNI|RVL|RPX|DLT|ROT)\d+)$`), func(any) bool { return false }},
	{lazyregexp.New(`^DATE`), isDate},
	{lazyregexp.New(`^(RADESYS[A-Z]?|RADECSYS)$`), isOneOf("ICRS", "FK5", "FK4", "FK4-NO-E", "GAPPT")},
	{lazyregexp.New(`^(SPECSYS|SSYSOBS|SSYSSRC)[A-Z]?$`),
		isOneOf("TOPOCENT", "GEOCENTR", "BARYCENT", "HELIOCEN", "LSRK", "LSRD", "GALACTOC", "LOCALGRP", "CMBDIPOL", "SOURCE")},
	{lazyregexp.New(`^(ORIGIN|AUTHOR|CREATOR|REFERENC|TELESCOP|INSTRUME|OBSERVER|OBJECT|EXTNAME|LONGSTRN|TIMESYS|TIMEUNIT|` +
		`(WCSNAME|(CTYPE|CUNIT|CNAME)\d+|PS\d+_\d+)[A-Z]?)$`), isString},
	{lazyregexp.New(`^(EXTVER|EXTLEVEL|WCSAXES[A-Z]?)$`), isOne(reflect.Value.CanInt, reflect.Value.CanUint)},
	{lazyregexp.New(`^(MJD-(OBS|AVG|BEG|END)|M?JDREF|OBSGEO-[XYZBLH]|RESTFREQ|` +
		`(EQUINOX|LONPOLE|LATPOLE|RESTFRQ|RESTWAV|VELOSYS|ZSOURCE|VELANGL|(CRPIX|CRVAL|CDELT|CROTA|CRDER|CSYER)\d+|(PC|CD|PV)\d+_\d+)[A-Z]?)$`),
		isOne(reflect.Value.CanInt, reflect.Value.CanUint, reflect.Value.CanFloat)},
}

// withReservedAsComments turns into comments those attributes of another format
// that would be cards which the standard forbids, such as date = "Mon Jan 5 2004".
func withReservedAsComments(attrs value.Attrs) value.Attrs {
	attrs = slices.Clone(attrs)
	for i, a := range attrs {
		key := strings.ToUpper(strings.TrimSpace(a.Name))
		_, isNumber := attrs[i:].Float(a.Name)
		// This EPOCH has come from a FITS file, where it tells the frame.
		if !plainKeyword.MatchString(key) || !breaksReservation(key, a.Value) || a.Name == "EPOCH" && isNumber {
			continue
		}
		attrs[i] = value.Attr{Name: "COMMENT", Value: a.Name + " = " + textOf(a.Value)}
	}
	return attrs
}

// textOf spells an attribute's values.
func textOf(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case []string:
		return strings.Join(v, ", ")
	}
	return strings.Trim(fmt.Sprint(value), "[]")
}

// breaksReservation reports whether an attribute of another format would be a
// card that the standard forbids, or warns of.
func breaksReservation(key string, value any) bool {
	for _, r := range reservations {
		if r.keys.MatchString(key) {
			return !r.allows(value)
		}
	}
	return value == nil
}

func isString(value any) bool {
	switch value.(type) {
	case string, []string:
		return true
	}
	return false
}

func isOneOf(words ...string) func(any) bool {
	return func(value any) bool {
		text, _ := value.(string)
		return slices.Contains(words, text)
	}
}

// isOne returns a test for a single finite number of one of some kinds.
func isOne(kinds ...func(reflect.Value) bool) func(any) bool {
	return func(value any) bool {
		values := reflect.ValueOf(value)
		return values.Kind() == reflect.Slice && values.Len() == 1 && isFinite(values.Index(0)) &&
			slices.ContainsFunc(kinds, func(is func(reflect.Value) bool) bool { return is(values.Index(0)) })
	}
}

var isoDate = lazyregexp.New(`^\d{4}-\d\d-\d\d(T([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?)?$`)

// isDate follows FITS 4.0, section 4.4.2.1.
func isDate(value any) bool {
	text, _ := value.(string)
	if !isoDate.MatchString(text) {
		return false
	}
	_, err := time.Parse(time.DateOnly, text[:len(time.DateOnly)])
	return err == nil
}
