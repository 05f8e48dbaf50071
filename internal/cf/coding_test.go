package cf

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/value"
)

func attrs(pairs ...any) (list value.Attrs) {
	for i := 0; i < len(pairs); i += 2 {
		list = append(list, value.Attr{Name: pairs[i].(string), Value: pairs[i+1]})
	}
	return list
}

func TestDefaultFillsAreOptional(t *testing.T) {
	assert.Equal(t, []any{int64(-32767)}, Variable{Type: datatype.Int16, DefaultFill: true}.Coding(nil).Missing)
	assert.Empty(t, Variable{Type: datatype.Int16}.Coding(nil).Missing)
}

func TestUntypedAttributesAreOfTheVariablesType(t *testing.T) {
	given := attrs("_Unsigned", "true", "_FillValue", []int64{-1}, "missing_value", []int64{-200})
	assert.Equal(t, []any{uint64(255), int64(-200)}, Variable{Type: datatype.Int8, UntypedAttrs: true}.Coding(given).Missing)
	assert.Equal(t, []any{int64(-1), int64(-200)}, Variable{Type: datatype.Int8}.Coding(given).Missing)
}

func TestTextThatIsOneNumber(t *testing.T) {
	for text, want := range map[string][]any{
		" -999 ": {int64(-999)}, "18446744073709551615": {uint64(1<<64 - 1)}, "1.e+36": {1e36}, "0x1p4": nil, "1_0": nil, "1 2": nil, "": nil,
	} {
		assert.Equal(t, want, Variable{Type: datatype.Float64}.Coding(attrs("missing_value", []string{text})).Missing, text)
	}
}

func TestAFactorMakesTheStep(t *testing.T) {
	for units, want := range map[string]value.Clock{
		"3 hours since 1970-01-02": {Kind: value.Time, Unit: time.Microsecond, Epoch: 86400e6, Step: 3 * 3600e6},
		"100 ns since 1970-01-02":  {Kind: value.Time, Unit: time.Nanosecond, Epoch: 86400e9, Step: 100},
	} {
		assert.Equal(t, &want, Variable{Type: datatype.Int32}.Coding(attrs("units", units)).Clock)
	}
}

func TestWhyTimesStayNumbers(t *testing.T) {
	const days = "days since 2000-01-01"
	for want, given := range map[string]value.Attrs{
		`"360_day" does not follow real dates`: attrs("units", days, "calendar", "360_day"),
		"would show other dates":               attrs("units", days, "calendar", "Julian"),
		"counts leap seconds":                  attrs("units", days, "calendar", "utc"),
		"atomic time":                          attrs("units", days, "calendar", "tai"),
		"has no dates":                         attrs("units", days, "calendar", "none"),
		"not one that CF defines":              attrs("units", days, "calendar", "mayan"),
		"month_lengths has 2 numbers":          attrs("units", days, "month_lengths", []int32{30, 30}),
		"marks a climatology":                  attrs("units", "days since 0000-01-01"),
		"programs differ":                      attrs("units", "days since 0000-01-01", "calendar", "proleptic_gregorian"),
		"do not reach its epoch":               attrs("units", "days since 500000-01-01"),
	} {
		coding := Variable{Type: datatype.Float64}.Coding(given)
		assert.Nil(t, coding.Clock, want)
		assert.Contains(t, coding.StaysNumber, want)
	}
}
