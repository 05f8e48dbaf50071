package hdf5

import (
	"reflect"
	"slices"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/h5"
)

// ordinary returns the type in which the engine can read t's values: t itself
// where that is so already. A type that is not supported stays as it is too.
func ordinary(t *h5.Type) *h5.Type {
	if re, im := complexParts(t); re != nil {
		part := ordinaryNumber(re.Type)
		if part.Size < 4 {
			part = floatType(4)
		}
		if part == re.Type && re.Offset == 0 && im.Offset == part.Size && t.Size == 2*part.Size {
			return t
		}
		return &h5.Type{Class: h5.Complex, Size: 2 * part.Size, Base: part}
	}
	switch {
	case isNumber(t):
		return ordinaryNumber(t)
	case t.Class == h5.Enum && isNumber(t.Base):
		return ordinaryEnum(t)
	case t.Class == h5.Array:
		if base := ordinary(t.Base); base != t.Base {
			return &h5.Type{Class: h5.Array, Size: t.Size / t.Base.Size * base.Size, Base: base, Dims: t.Dims}
		}
	case t.Class == h5.Compound:
		return ordinaryCompound(t)
	}
	return t
}

func ordinaryEnum(t *h5.Type) *h5.Type {
	base := ordinaryNumber(t.Base)
	if isBool(t) && base.Size > 1 {
		base = &h5.Type{Class: h5.Integer, Size: 1, Precision: 8}
	}
	if base == t.Base {
		return t
	}
	converted := &h5.Type{Class: h5.Enum, Size: base.Size, Base: base}
	for _, label := range t.Labels {
		value := make([]byte, base.Size)
		putInteger(base, value, integerAt(t.Base, label.Value), t.Base.Signed)
		converted.Labels = append(converted.Labels, h5.Label{Name: label.Name, Value: value})
	}
	return converted
}

func ordinaryCompound(t *h5.Type) *h5.Type {
	packed, changed := &h5.Type{Class: h5.Compound}, false
	for _, m := range t.Members {
		converted := ordinary(m.Type)
		packed.Members = append(packed.Members, h5.Member{Name: m.Name, Offset: packed.Size, Type: converted})
		packed.Size, changed = packed.Size+converted.Size, changed || converted != m.Type
	}
	if !changed {
		return t
	}
	return packed
}

// complexParts returns the real and the imaginary part of a complex number, be
// it HDF5's or h5py's, and nil for any other type.
func complexParts(t *h5.Type) (re, im *h5.Member) {
	if t.Class == h5.Complex && !t.Polar && isNumber(t.Base) {
		return &h5.Member{Type: t.Base}, &h5.Member{Offset: t.Base.Size, Type: t.Base}
	}
	if t.Class != h5.Compound || len(t.Members) != 2 {
		return nil, nil
	}
	re, im = &t.Members[0], &t.Members[1]
	if re.Name != "r" || im.Name != "i" || re.Type.Class != h5.Float || !isNumber(re.Type) || !reflect.DeepEqual(re.Type, im.Type) {
		return nil, nil
	}
	return re, im
}

// isBool reports whether t is the enum that h5py writes for a bool.
func isBool(t *h5.Type) bool {
	if t.Class != h5.Enum || len(t.Labels) != 2 || !isNumber(t.Base) {
		return false
	}
	has := func(name string, value uint64) bool {
		return slices.ContainsFunc(t.Labels, func(l h5.Label) bool { return l.Name == name && integerAt(t.Base, l.Value) == value })
	}
	return has("FALSE", 0) && has("TRUE", 1)
}

// A converter writes the element that src begins with at the start of dst, in another type.
type converter func(dst, src []byte)

// newConverter converts as HDF5 does: numbers to the nearest that fit, strings
// by cutting or padding, and members by name. The type to is ordinary.
func newConverter(from, to *h5.Type) (converter, error) {
	if reflect.DeepEqual(from, to) {
		return func(dst, src []byte) { copy(dst[:to.Size], src) }, nil
	}
	fromRe, fromIm := complexParts(from)
	toRe, toIm := complexParts(to)
	switch {
	case fromRe != nil && toRe != nil:
		return pairConverter([]h5.Member{*fromRe, *fromIm}, []h5.Member{*toRe, *toIm})
	case isInteger(from) && isInteger(to) && isNumber(from) && isNumber(to):
		return func(dst, src []byte) { putInteger(to, dst, integerAt(from, src), from.Signed) }, nil
	case isNumber(from) && isNumber(to) && (isInteger(to) || to.Size > 2):
		return func(dst, src []byte) { putFloat(to, dst, floatAt(from, src)) }, nil
	case from.Class != to.Class:
	case from.Class == h5.String:
		return stringConverter(from, to), nil
	case from.Class == h5.Enum && haveSameLabels(from, to):
		return newConverter(from.Base, to.Base)
	case from.Class == h5.Array && slices.Equal(from.Dims, to.Dims):
		item, err := newConverter(from.Base, to.Base)
		return func(dst, src []byte) { item.all(dst[:to.Size], src, from.Base.Size, to.Base.Size) }, err
	case from.Class == h5.Compound:
		return compoundConverter(from, to)
	}
	return nil, errOtherType
}

var errOtherType = errkind.Errorf(errkind.ErrUnsupported, "its type cannot be converted to that of the virtual dataset")

// all fills dst with converted elements.
func (convert converter) all(dst, src []byte, fromSize, toSize int64) {
	for ; len(dst) > 0; dst, src = dst[toSize:], src[fromSize:] {
		convert(dst, src)
	}
}

func haveSameLabels(a, b *h5.Type) bool {
	return isNumber(a.Base) && isNumber(b.Base) && slices.EqualFunc(a.Labels, b.Labels, func(x, y h5.Label) bool {
		return x.Name == y.Name && integerAt(a.Base, x.Value) == integerAt(b.Base, y.Value)
	})
}

func stringConverter(from, to *h5.Type) converter {
	return func(dst, src []byte) {
		n := copy(dst[:to.Size], trimmed(from, src[:from.Size]))
		clear(dst[n:to.Size])
	}
}

func compoundConverter(from, to *h5.Type) (converter, error) {
	byName := make(map[string]h5.Member, len(from.Members))
	for _, m := range from.Members {
		byName[m.Name] = m
	}
	sources := make([]h5.Member, len(to.Members))
	for i, m := range to.Members {
		sources[i] = byName[m.Name]
		if sources[i].Type == nil {
			return nil, errOtherType
		}
	}
	return pairConverter(sources, to.Members)
}

// pairConverter converts each member of one list into that of the other.
func pairConverter(from, to []h5.Member) (converter, error) {
	steps := make([]converter, len(to))
	for i := range steps {
		var err error
		steps[i], err = newConverter(from[i].Type, to[i].Type)
		if err != nil {
			return nil, err
		}
	}
	return func(dst, src []byte) {
		for i, step := range steps {
			step(dst[to[i].Offset:], src[from[i].Offset:])
		}
	}, nil
}

// convertedBytes returns stored elements in another type.
func convertedBytes(stored []byte, from, to *h5.Type) ([]byte, error) {
	if from == to || len(stored) == 0 {
		return stored, nil
	}
	convert, err := newConverter(from, to)
	if err != nil {
		return nil, err
	}
	out := make([]byte, int64(len(stored))/from.Size*to.Size)
	convert.all(out, stored, from.Size, to.Size)
	return out, nil
}
