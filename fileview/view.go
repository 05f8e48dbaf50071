package fileview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/engine"
	"github.com/dtio/dtio/segment"
)

var (
	// ErrInvalid reports a view or a mode that MPI forbids, or a call that
	// does not fit its view or its group.
	ErrInvalid = errors.New("invalid view")

	// ErrMismatch reports a memory datatype that is not made of the view's etype.
	ErrMismatch = errors.New("the memory datatype does not match the etype")
)

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

// A View is the part of a file that a tiled filetype selects. It holds no
// position, so it is safe for concurrent use.
type View struct {
	layout
	storage
	config
	etype         *datatype.Type
	givenFiletype *datatype.Type // the layout's own, but for a Representation
	etypeSize     int64          // in the file
	overlaps      bool           // some byte of the file is seen twice

	lastPlan  atomic.Pointer[plan]          // of the last read
	lastMatch atomic.Pointer[datatype.Type] // the last memory type found to match
}

// New returns the view of f that starts disp bytes in and repeats filetype, with
// values stored as rep. The view does not own f, and needs no closing.
//
// The filetype must be made of etypes, unless the etype is [datatype.Byte]. Its
// displacements, in the file's sizes, may not be negative or decrease. It may
// overlap itself only for reading. Otherwise the error is [ErrInvalid].
func New(f Storage, disp int64, etype, filetype *datatype.Type, rep datatype.Rep, opts ...Option) (*View, error) {
	if value := reflect.ValueOf(f); value.Kind() == reflect.Pointer && value.IsNil() {
		f = nil
	}
	v := &View{storage: newStorage(f), etype: etype, givenFiletype: filetype}
	v.aggregators, v.stripe, v.buffer = defaultAggregators, defaultStripe, scratchSize
	for _, opt := range opts {
		if opt != nil {
			opt(&v.config)
		}
	}
	if err := v.checkArguments(disp, filetype, rep); err != nil {
		return nil, v.named(err)
	}
	storedEtype, etypeErr := v.storedType(etype)
	storedFiletype, err := v.storedType(filetype)
	if err := cmp.Or(etypeErr, err); err != nil {
		return nil, v.named(err)
	}
	v.layout = newLayout(disp, storedFiletype, rep)
	v.etypeSize = storedEtype.Bounds(rep).Size
	if err := v.checkTypes(storedEtype); err != nil {
		return nil, v.named(err)
	}
	return v, nil
}

// ReadAt fills dst with the view's data from etype number offset on, and returns
// the bytes of data that it put there. If the file ends first, it delivers the
// whole basic elements that the file holds, and returns [io.EOF].
//
// dst must be made of etypes, unless it or the etype is made of bytes. Bytes
// receive the file's own bytes, unconverted.
func (v *View) ReadAt(ctx context.Context, dst segment.Buffer, offset int64) (n int64, err error) {
	return v.readAtReplacing(ctx, dst, offset, nil)
}

func init() { engine.ReadAtReplacing = (*View).readAtReplacing }

var copyRangeReplacing = engine.CopyRangeReplacing.(func(
	ctx context.Context, dst segment.Buffer, dstFirst int64, src segment.Buffer, srcFirst, n int64, r *engine.Replacing) (int64, error))

// readAtReplacing is how this module's readers turn a fill value into NaN as they read.
func (v *View) readAtReplacing(ctx context.Context, dst segment.Buffer, offset int64, r *engine.Replacing) (n int64, err error) {
	t := transfer{replacing: r}
	err = t.start(v, dst, offset)
	if err == nil {
		err = t.run(ctx, false)
	}
	return t.finish(err)
}

// WriteAt writes src into the view from etype number offset on, extending the
// file if need be, and returns the bytes of data that it took from src. Holes
// keep their contents, so others may write there at the same time.
func (v *View) WriteAt(ctx context.Context, src segment.Buffer, offset int64) (n int64, err error) {
	var t transfer
	err = t.start(v, src, offset)
	if err == nil {
		err = t.run(ctx, true)
	}
	return t.finish(err)
}

// ByteOffset returns where etype number offset starts in the file, even if that
// is past the file's end.
func (v *View) ByteOffset(offset int64) (int64, error) {
	first, err := v.position(offset)
	if err != nil {
		return 0, v.named(err)
	}
	if v.tileSize == 0 {
		return 0, v.named(errNoData)
	}
	at, _, err := v.span(first, 1)
	return at, v.named(err)
}

var errNoData = invalid("the filetype holds no data")

// position turns a count of etypes into one of bytes of the view's stream.
func (v *View) position(offset int64) (int64, error) {
	if offset < 0 {
		return 0, invalid("offset %d is negative", offset)
	}
	first, ok := checked.Mul(offset, v.etypeSize)
	if !ok {
		return 0, fmt.Errorf("offset %d %w", offset, datatype.ErrOverflow)
	}
	return first, nil
}

// Size returns how many bytes of the file the view sees, as the file stores
// them and without holes. It needs a storage that tells its size.
func (v *View) Size() (int64, error) {
	size, err := v.size()
	if err != nil {
		return 0, v.named(err)
	}
	n, err := v.visible(size)
	return n, v.named(err)
}

// End returns the offset of the first etype of which the file holds nothing:
// the place to append at.
func (v *View) End() (int64, error) {
	n, err := v.Size()
	return ceilDiv(n, v.etypeSize), err
}
