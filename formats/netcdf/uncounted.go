package netcdf

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/format/cdf"
)

// paddingSample bytes after the last record tell padding from more records.
const paddingSample = 64 << 10

// noteUncounted points out whole records after those that the header counts. A
// writer stores the count when it closes the file, so one that died leaves them.
func noteUncounted(file *cdf.Header, r io.ReaderAt, size int64) []string {
	extra := file.RecordsIn(size) - file.Records
	if extra <= 0 {
		return nil
	}
	counted := "no records"
	if file.Records > 0 {
		if isPadding(file, r, size) {
			return nil
		}
		counted = "records up to number " + display.Thousands(file.Records)
	}
	return []string{fmt.Sprintf("the header counts %s, but the file holds the bytes of %s more, which are not read: "+
		"its writer may have stopped before closing it", counted, display.Thousands(extra))}
}

// isPadding reports whether zeros follow the records, as on a tape or a disk image.
func isPadding(file *cdf.Header, r io.ReaderAt, size int64) bool {
	first := slices.IndexFunc(file.Vars, func(v cdf.Var) bool { return file.IsRecord(&v) })
	end := file.Vars[first].Begin + file.Records*file.RecordSize
	sample := make([]byte, min(size-end, paddingSample))
	n, _ := r.ReadAt(sample, end)
	return n == len(sample) && bytes.Count(sample, []byte{0}) == n
}
