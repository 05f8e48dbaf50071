package model

import (
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

//revive:disable:exported

type (
	Kind   = value.Kind
	Type   = value.Type
	Field  = value.Field
	Values = value.Values
	Attr   = value.Attr
	Attrs  = value.Attrs
	Coding = value.Coding
	Clock  = value.Clock
	Source = storage.Source

	TimeForm = value.TimeForm
)

const (
	Number   = value.Number
	Text     = value.Text
	List     = value.List
	Struct   = value.Struct
	Logical  = value.Logical
	Bits     = value.Bits
	Numeral  = value.Numeral
	Time     = value.Time
	Date     = value.Date
	Duration = value.Duration

	TimesUTC   = value.TimesUTC
	TimesNaive = value.TimesNaive
	TimesText  = value.TimesText
)

var (
	UTF8       = value.UTF8
	NumpyTime  = value.NumpyTime
	Contains   = value.Contains
	Descends   = value.Descends
	NewSource  = storage.NewSource
	LazySource = storage.LazySource
	BatchBytes = storage.BatchBytes
)
