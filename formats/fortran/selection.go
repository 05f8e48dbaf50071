package fortran

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/lazyregexp"
	"github.com/dtio/dtio/internal/model"
)

// selection is one record, or a series to be stacked.
type selection struct {
	first, count, step int64
	stacked            bool
}

// String names a selection whose step is one.
func (s selection) String() string {
	if s.stacked {
		return fmt.Sprintf("record%d:%d", s.first, s.first+s.count)
	}
	return fmt.Sprintf("record%d", s.first)
}

var recordsPattern = lazyregexp.New(`^record(?:(\d{1,18})|(\d{0,18}):(\d{0,18})(?::([1-9]\d{0,17}))?)$`)

// lookup returns the records that a name selects, or nil if it is no such name.
func (f *file) lookup(name string) (*model.Variable, error) {
	match := recordsPattern.FindStringSubmatch(name)
	if name == "data" {
		match = make([]string, 5)
	}
	if match == nil {
		return nil, nil
	}
	number := func(i int, absent int64) int64 {
		if n, err := strconv.ParseInt(match[i], 10, 64); err == nil {
			return n
		}
		return absent
	}
	s, stop := selection{first: number(2, 0), step: number(4, 1), stacked: true}, number(3, math.MaxInt64)
	if match[1] != "" {
		s = selection{first: number(1, 0), step: 1}
		stop = s.first + 1
	}
	if stop > f.records && f.damage != nil {
		return nil, errkind.WithHint(fmt.Errorf("%w; the records before it are whole (%s)",
			f.damage, selection{count: f.records, stacked: f.records > 1}), "from raw", "reads a file that has no markers")
	}
	stop = min(stop, f.records)
	if s.first >= stop {
		return nil, errkind.Errorf(errkind.ErrNotFound, "%s selects nothing: the records are record0 to record%d", name, f.records-1)
	}
	s.count = (stop-s.first-1)/s.step + 1
	if err := f.checkStack(s); err != nil {
		return nil, err
	}
	return f.variable(s, name), nil
}

// checkStack checks that the records have one form and are evenly spaced.
func (f *file) checkStack(s selection) error {
	if f.runOf(s.first) == f.runOf(s.first+(s.count-1)*s.step) {
		return nil
	}
	first, offset := f.locate(s.first)
	_, second := f.locate(s.first + s.step)
	for i := int64(1); i < s.count; i++ {
		n := s.first + i*s.step
		switch other, at := f.locate(n); {
		case other.size != first.size:
			return errkind.WithHint(errkind.Errorf(errkind.ErrSelection,
				"record%d has %d bytes and record%d has %d, so they do not stack: choose one, or equal ones, such as %s",
				s.first, first.size, n, other.size, f.largestRun()), errkind.Setting(fmt.Sprint("var ", f.largestRun())), "does that")
		case other != first || at != offset+i*(second-offset):
			return errkind.Errorf(errkind.ErrSelection, "record%d does not lie as evenly in the file as those before it: end the range there", n)
		}
	}
	return nil
}

// largestRun returns the run with the most data.
func (f *file) largestRun() (best selection) {
	most := int64(-1)
	for i, r := range f.runs {
		if count, _ := f.extent(i); count*r.size > most {
			best, most = selection{first: r.first, count: count, step: 1, stacked: count > 1}, count*r.size
		}
	}
	return best
}
