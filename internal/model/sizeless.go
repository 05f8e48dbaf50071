package model

import (
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
)

// alwaysAllowed is how many such values even the smallest file may have.
const alwaysAllowed = 1 << 20

// RefuseSizeless guards against values that take no bytes, such as strings of
// length zero. A header can claim any number of them, and no truncation would ever
// end a scan. It refuses v, or those of its fields, that have more such values than
// the file has bytes. So each row of a whole table may have one.
func RefuseSizeless(v *Variable, fileSize int64) { refuseSizeless(v, 1, max(fileSize, alwaysAllowed)) }

// refuse takes the number of records that v is a field of.
func refuseSizeless(v *Variable, records, limit int64) {
	if v.Refusal != nil {
		return
	}
	factors := []int64{records}
	for _, d := range v.Dims {
		factors = append(factors, d.Len)
	}
	n, _ := checked.Product(factors...) // the greatest int64 if it overflows
	// An empty cell is a value too, once in each record.
	if n > limit && v.ElemSize() == 0 || n == 0 && records > limit {
		v.Refusal = errkind.Errorf(errkind.ErrUnsupported,
			"it claims %d values of no bytes, more than the limit of %d: the header is damaged or the file is truncated", max(n, records), limit)
		return
	}
	for _, f := range v.Fields {
		refuseSizeless(f, n, limit)
	}
}
