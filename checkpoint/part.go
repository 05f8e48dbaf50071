package checkpoint

import (
	"fmt"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/segment"
)

// A spread says how the elements of a variable are shared among the ranks.
type spread struct {
	kind   spreadKind
	box    box
	darray darray
}

type spreadKind int

const (
	spreadWhole spreadKind = iota
	spreadBox
	spreadDarray
	spreadRows
)

func (k spreadKind) String() string {
	return [...]string{"whole", "in boxes", "as a darray", "in rows"}[k]
}

type darray struct {
	distribs      []datatype.Distribution
	dargs, psizes []int64
}

type box struct{ Start, Count []int64 }

func wholeBox(shape []int64) box { return box{make([]int64, len(shape)), slices.Clone(shape)} }

// A rowRange is one rank's rows, among the Total of all ranks.
type rowRange struct{ First, Count, Total int64 }

// rowRanges puts the rows of the ranks one after another.
func rowRanges(rows []int64) []rowRange {
	ranges, first, total := make([]rowRange, len(rows)), int64(0), sum(rows)
	for rank, count := range rows {
		ranges[rank] = rowRange{first, count, total}
		first += count
	}
	return ranges
}

// rowsBox returns count rows from first on.
func rowsBox(shape []int64, first, count int64) box {
	b := wholeBox(shape)
	b.Start[0], b.Count[0] = first, count
	return b
}

func (b box) String() string { return fmt.Sprintf("%v elements from %v", b.Count, b.Start) }

func (b box) check(shape []int64) error {
	if len(b.Start) != len(shape) || len(b.Count) != len(shape) {
		return fmt.Errorf("the box of %v does not have the dimensions of the shape %v", b, shape)
	}
	for i, n := range shape {
		if b.Start[i] < 0 || b.Count[i] < 0 || b.Start[i] > n || b.Count[i] > n-b.Start[i] {
			return fmt.Errorf("the box of %v lies outside the shape %v", b, shape)
		}
	}
	return nil
}

// A part is the elements of a variable that one rank holds.
type part struct {
	shape []int64 // of the whole variable
	// filetype returns the part of an array of cells. It is nil if the part
	// is one run of elements.
	filetype     func(cell *datatype.Type) (*datatype.Type, error)
	first, count int64
	blocks       int64 // the runs that filetype picks
}

// newPart returns the box, or the rank's share of the darray.
func newPart(shape []int64, s spread, rank, size int) (part, error) {
	p := part{shape: shape}
	switch s.kind {
	case spreadDarray:
		if d := s.darray; len(d.distribs) != len(shape) || len(d.dargs) != len(shape) || len(d.psizes) != len(shape) {
			return p, fmt.Errorf("its darray does not have the dimensions of the shape %v", shape)
		}
		p.filetype = func(cell *datatype.Type) (*datatype.Type, error) {
			return datatype.Darray(int64(size), int64(rank), shape, s.darray.distribs, s.darray.dargs, s.darray.psizes, datatype.OrderC, cell)
		}
	default:
		if err := s.box.check(shape); err != nil {
			return p, err
		}
		p.count = product(s.box.Count)
		if p.count == 0 || len(shape) == 0 {
			return p, nil
		}
		p.filetype = func(cell *datatype.Type) (*datatype.Type, error) {
			return datatype.Subarray(shape, s.box.Count, s.box.Start, datatype.OrderC, cell)
		}
	}
	return p.measured()
}

// measured finds the number of elements, and whether they form one run, from
// the part of an array of bytes.
func (p part) measured() (part, error) {
	if product(p.shape) == 0 {
		return part{shape: p.shape}, nil
	}
	indices, err := p.filetype(datatype.Byte)
	if err != nil {
		return p, err
	}
	first, span := indices.TrueExtent()
	p.count = indices.Size()
	switch p.count {
	case 0:
		p.filetype = nil
	case span:
		p.first, p.filetype = first, nil
	default:
		p.blocks, err = segment.Buffer{Type: indices, Count: 1}.CountVectors(0, p.count)
	}
	return p, err
}

// checkShape makes sure that product holds for the shape and all its parts.
func checkShape(shape []int64) error {
	total := int64(1)
	for _, n := range shape {
		next, ok := checked.Mul(total, max(n, 1))
		if !ok || n < 0 {
			return errkind.Errorf(ErrInvalid, "the shape %v is negative or too large", shape)
		}
		total = next
	}
	return nil
}

func product(lengths []int64) int64 {
	n, _ := checked.Product(lengths...)
	return n
}
