package hdf5

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/h5"
	"github.com/dtio/dtio/internal/storage"
)

// origins numbers, from 1, the files from which virtual datasets take strings or
// lists. A descriptor has 32 bits for an index that a heap counts in 16, so one that
// leaves its file carries that file's number in the other 16.
type origins struct {
	mu      sync.Mutex
	files   []*file
	numbers map[*file]uint16
}

func (o *origins) number(f *file) (uint16, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if number, ok := o.numbers[f]; ok {
		return number, nil
	}
	if len(o.files) == math.MaxUint16 {
		return 0, errkind.Errorf(errkind.ErrUnsupported, "strings and lists come from more files than the limit of %d", math.MaxUint16)
	}
	if o.numbers == nil {
		o.numbers = map[*file]uint16{}
	}
	o.files = append(o.files, f)
	o.numbers[f] = uint16(len(o.files))
	return o.numbers[f], nil
}

// descriptor parses an element that was read from one of f's datasets, and
// returns the file whose heap it refers to.
func (f *file) descriptor(element []byte) (h5.Descriptor, *file) {
	d := f.Descriptor(element)
	number := int(d.Index >> 16)
	if number == 0 {
		return d, f
	}
	o := &f.family.origins
	o.mu.Lock()
	defer o.mu.Unlock()
	if number > len(o.files) {
		return d, f // the heap will report that it lacks the index
	}
	d.Index &= math.MaxUint16
	return d, o.files[number-1]
}

// exported returns a, whose elements are of a type and lie in f, for use in another file.
func (f *file) exported(a storage.Array, t *h5.Type) (storage.Array, error) {
	if !refersToFile(t) {
		return a, nil
	}
	if !f.canExport(t) {
		return nil, errkind.Errorf(errkind.ErrUnsupported, "references and lists of strings cannot come from another file")
	}
	number, err := f.family.origins.number(f)
	convert := func(dst, src []byte) {
		copy(dst[:t.Size], src)
		markOrigin(dst, t, number)
	}
	return &converted{a, convert, t.Size, t.Size}, err
}

// refersToFile reports whether elements hold addresses, which mean nothing in another file.
func refersToFile(t *h5.Type) bool {
	switch t.Class {
	case h5.List, h5.VarString, h5.Reference:
		return true
	case h5.Array:
		return refersToFile(t.Base)
	}
	return slices.ContainsFunc(t.Members, func(m h5.Member) bool { return refersToFile(m.Type) })
}

// canExport reports whether all of a type's addresses are in descriptors that [markOrigin] reaches.
func (f *file) canExport(t *h5.Type) bool {
	switch t.Class {
	case h5.Reference:
		return false
	case h5.List, h5.VarString:
		return t.Size == f.DescriptorSize() && !refersToFile(t.Base)
	case h5.Array:
		return f.canExport(t.Base)
	}
	return !slices.ContainsFunc(t.Members, func(m h5.Member) bool { return !f.canExport(m.Type) })
}

// markOrigin gives a file's number to those descriptors in an element that have none yet.
func markOrigin(element []byte, t *h5.Type, number uint16) {
	switch t.Class {
	case h5.List, h5.VarString:
		if spare := element[t.Size-2:]; binary.LittleEndian.Uint16(spare) == 0 {
			binary.LittleEndian.PutUint16(spare, number)
		}
	case h5.Array:
		for at := int64(0); at < t.Size; at += t.Base.Size {
			markOrigin(element[at:], t.Base, number)
		}
	case h5.Compound:
		for _, m := range t.Members {
			markOrigin(element[m.Offset:], m.Type, number)
		}
	}
}
