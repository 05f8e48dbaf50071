package fileview

import (
	"io/fs"

	"github.com/dtio/dtio/datatype"
)

// Settings are the arguments and options that a view was made with, and the
// defaults that it took. Later versions may add fields.
type Settings struct {
	Displacement    int64
	Etype, Filetype *datatype.Type
	Rep             datatype.Rep
	Representation  Representation // nil without [WithRepresentation]

	Strategy              Strategy
	Streaming, SoleWriter bool
	BufferSize            int64
	Aggregators           int   // a smaller group uses all its ranks
	StripeSize            int64 // rounded up to a multiple of StripeUnit
	StripeUnit            int64
}

// Settings returns the view's settings.
func (v *View) Settings() Settings {
	s := Settings{
		Displacement: v.disp, Etype: v.etype, Filetype: v.givenFiletype, Rep: v.rep, Representation: v.representation,
		Strategy: v.strategy, Streaming: v.streaming, SoleWriter: v.soleWriter, BufferSize: v.buffer, Aggregators: v.aggregators,
	}
	s.StripeSize, s.StripeUnit = v.alignedStripe()
	return s
}

// Bounds returns the size and extent that a type has in the view's file.
func (v *View) Bounds(t *datatype.Type) (datatype.Bounds, error) {
	if t == nil {
		return datatype.Bounds{}, v.named(invalid("the type is nil"))
	}
	stored, err := v.storedType(t)
	if err != nil {
		return datatype.Bounds{}, v.named(err)
	}
	return stored.Bounds(v.rep), nil
}

// largestUnit bounds the memory that a file system's own choice can cost an aggregator.
const largestUnit = 64 << 20

// alignedStripe returns the length of a stripe, and the unit that it is a multiple of.
func (v *View) alignedStripe() (stripe, unit int64) {
	unit = v.stripeUnit
	if unit == 0 && !v.stripeGiven {
		unit = v.blockSize()
	}
	unit = max(unit, 1)
	return ceilDiv(v.stripe, unit) * unit, unit
}

// blockSize returns the unit in which the file system likes to be written, or 0.
func (s *storage) blockSize() int64 {
	f, ok := s.reader.(interface{ Stat() (fs.FileInfo, error) })
	if !ok {
		return 0
	}
	info, err := f.Stat()
	if err != nil || blockSizeOf(info) > largestUnit {
		return 0
	}
	return blockSizeOf(info)
}
