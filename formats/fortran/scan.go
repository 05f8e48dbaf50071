package fortran

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sort"

	"github.com/dtio/dtio/internal/errkind"
)

// maxRuns limits how often the size may change from one record to the next.
const maxRuns = 1 << 20

// form is what equal records share.
type form struct {
	size  int64 // bytes of data
	piece int64 // bytes in each subrecord but the last; 0 if the record is whole
}

// run is a series of adjacent records of one form. It ends where the next begins.
type run struct {
	form
	first  int64 // the index of its first record
	offset int64 // of that record's first marker
}

// index says where a file's records lie.
type index struct {
	framing
	runs    []run
	records int64
	filled  int64 // records that hold any data
	end     int64 // the offset after the last good record
	damage  error // why the records stop before the end of the file
}

// scan follows the markers until the file ends, they stop making sense, or it
// has seen the wanted number of records with data.
func scan(ctx context.Context, m *markers, wanted int64) (*index, error) {
	x := &index{framing: m.framing}
	for x.end < m.size && x.filled < wanted {
		if x.records%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		f, next, err := m.record(x.end)
		if err == nil {
			err = x.add(f, next)
		}
		if errors.Is(err, errkind.ErrTruncated) || errors.Is(err, errkind.ErrMalformed) ||
			errors.Is(err, errkind.ErrUnsupported) {
			x.damage = fmt.Errorf("record%d: %w", x.records, err)
			break
		}
		if err != nil {
			return nil, err
		}
	}
	return x, nil
}

func (x *index) add(f form, next int64) error {
	if len(x.runs) == 0 || x.runs[len(x.runs)-1].form != f {
		if len(x.runs) == maxRuns {
			return errkind.Errorf(errkind.ErrUnsupported, "the record size changes more often than the limit of %d times", maxRuns)
		}
		x.runs = append(x.runs, run{form: f, first: x.records, offset: x.end})
	}
	x.records++
	if f.size > 0 {
		x.filled++
	}
	x.end = next
	return nil
}

// record checks the record at an offset, and returns the offset of the next.
// gfortran and Intel Fortran split a long record into subrecords: a negative
// leading marker says that another follows, and a negative trailing one that
// another came before.
func (m *markers) record(offset int64) (f form, next int64, err error) {
	for first := true; ; first = false {
		length, more, err := m.subrecord(offset, first)
		if err != nil {
			return f, 0, err
		}
		if first && more {
			f.piece = length
		}
		if !first && (length > f.piece || more && length != f.piece) {
			return f, 0, errkind.Errorf(errkind.ErrUnsupported,
				"the subrecord at byte %d has %d bytes and the first has %d: only the last may differ, by being shorter",
				offset, length, f.piece)
		}
		f.size += length
		offset += length + 2*m.width
		if !more {
			// An empty last subrecord would give one form two lengths in the file.
			if !first && length == 0 {
				f.piece = -f.piece
			}
			return f, offset, nil
		}
	}
}

func (m *markers) subrecord(offset int64, first bool) (length int64, more bool, err error) {
	room := m.size - offset - 2*m.width
	if room < 0 {
		return 0, false, errkind.Errorf(errkind.ErrTruncated,
			"the file ends at byte %d, inside the markers that start at byte %d: it is truncated", m.size, offset)
	}
	head, err := m.at(offset)
	if err != nil {
		return 0, false, err
	}
	length = max(head, -head)
	if length > room || head == math.MinInt64 {
		return 0, false, errkind.Errorf(errkind.ErrTruncated,
			"the marker at byte %d announces %d bytes and a closing marker, but the file ends at byte %d: it is truncated",
			offset, length, m.size)
	}
	tail, err := m.at(offset + m.width + length)
	want := length
	if !first {
		want = -length
	}
	if err == nil && tail != want {
		err = errkind.Errorf(errkind.ErrMalformed, "the marker at byte %d is %d, but its closing marker is %d: the file is damaged", offset, head, tail)
	}
	return length, head < 0, err
}

// extent returns the number of records in run i, and the distance between them.
func (x *index) extent(i int) (count, stride int64) {
	first, offset := x.records, x.end
	if i+1 < len(x.runs) {
		first, offset = x.runs[i+1].first, x.runs[i+1].offset
	}
	count = first - x.runs[i].first
	return count, (offset - x.runs[i].offset) / count
}

// runOf returns the run that holds record n.
func (x *index) runOf(n int64) int {
	return sort.Search(len(x.runs), func(i int) bool { return x.runs[i].first > n }) - 1
}

// locate returns the form of record n and the offset of its data.
func (x *index) locate(n int64) (form, int64) {
	i := x.runOf(n)
	_, stride := x.extent(i)
	return x.runs[i].form, x.runs[i].offset + (n-x.runs[i].first)*stride + x.width
}
