package segment

import (
	"cmp"
	"fmt"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/loop"
)

// A SignatureError reports the first element in which the two sides of a copy differ.
type SignatureError struct {
	Index    int64  // of the element in the source, from 0
	Dst, Src string // its basic type on each side; empty where that side has ended
}

// Error names the element and its two types.
func (e *SignatureError) Error() string {
	name := func(kind string) string {
		if kind == "" {
			return "absent"
		}
		return kind
	}
	return fmt.Sprintf("type signatures differ: element %d is %s in the source but %s in the destination", e.Index, name(e.Src), name(e.Dst))
}

func (s *side) untyped() bool { return s.l.Item().Node != nil && s.l.Item().Kind == basic.Byte }

// kindAt names the basic type at a position, unless the side has ended.
func (s *side) kindAt(pos int64) string {
	if pos >= s.end {
		return ""
	}
	return s.l.Tiled().At(pos).Unit.Kind.String()
}

func (c *copier) differ(dstPos, srcPos int64) error {
	index, _ := c.src.Type.ElementsIn(srcPos, c.src.Rep)
	return &SignatureError{index, c.dst.kindAt(dstPos), c.src.kindAt(srcPos)}
}

// match checks the signatures and cuts dst down to the range that src fills. It
// reports whether bytes face other types in only some places, which takes pairUp.
func (c *copier) match() (mixed bool, err error) {
	dstEnd := c.dst.first
	switch {
	case c.src.first == c.src.end:
	case c.dst.first == c.dst.end:
		return false, c.differ(c.dst.first, c.src.first)
	case c.dst.untyped() || c.src.untyped():
		dstEnd, err = c.matchBytes()
	default:
		dstEnd, err = c.matchElements()
		mixed = err != nil && (c.dst.l.Item().HasBytes || c.src.l.Item().HasBytes)
		if mixed {
			dstEnd, err = c.pairUp(func(_, _ side, _ datatype.Rep) error { return nil })
		}
	}
	if err == nil && c.exact && dstEnd < c.dst.end {
		err = c.differ(dstEnd, c.src.end)
	}
	c.dst.end = dstEnd
	return mixed, err
}

// elementAt returns the number of the element at a position and the bytes of it
// before that position, which must be 0 if values are converted.
func (c *copier) elementAt(s *side, pos int64) (index, within int64, err error) {
	index, within = s.l.Tiled().ElementsIn(pos)
	if within != 0 && c.dst.Rep != c.src.Rep {
		err = insideElement(index)
	}
	return index, within, err
}

func insideElement(index int64) error {
	return fmt.Errorf("%w: the range starts or ends inside element %d, which is converted", datatype.ErrInvalid, index)
}

// matchElements compares two typed sides and returns where the range ends in dst.
func (c *copier) matchElements() (int64, error) {
	dst, src := c.dst.l.Tiled(), c.src.l.Tiled()
	i, dstWithin, dstErr := c.elementAt(&c.dst, c.dst.first)
	j, srcWithin, srcErr := c.elementAt(&c.src, c.src.first)
	end, rest, endErr := c.elementAt(&c.src, c.src.end)
	if err := cmp.Or(dstErr, srcErr, endErr); err != nil {
		return 0, err
	}
	if dstWithin != srcWithin {
		return 0, fmt.Errorf("%w: the two ranges start at different bytes of an element", datatype.ErrInvalid)
	}
	count := end - j + min(rest, 1)
	room, _ := dst.ElementsIn(c.dst.end)
	if same := loop.Common(dst, i, src, j, min(count, room-i)); same < count {
		return 0, c.differ(dst.BytesFor(i+same), src.BytesFor(j+same))
	}
	return dst.BytesFor(i+end-j) + rest, nil
}

// matchBytes returns where the range ends in dst, if one side is all bytes.
func (c *copier) matchBytes() (int64, error) {
	typed, rep := &c.dst, c.src.Rep
	if c.dst.untyped() {
		typed, rep = &c.src, c.dst.Rep
	}
	if _, _, err := c.elementAt(typed, typed.first); err != nil {
		return 0, err
	}
	first, err := typed.translate(typed.first, rep)
	if err != nil {
		return 0, err
	}
	if typed == &c.dst {
		return c.bytesIntoTyped(first)
	}
	_, _, endErr := c.elementAt(typed, typed.end)
	end, err := typed.translate(typed.end, rep)
	if err := cmp.Or(endErr, err); err != nil {
		return 0, err
	}
	if room := c.dst.end - c.dst.first; end-first > room {
		index, _ := typed.Type.ElementsIn(first+room, rep)
		return 0, c.differ(c.dst.end, typed.l.Tiled().BytesFor(index))
	}
	return c.dst.first + end - first, nil
}

// bytesIntoTyped takes the start of dst's range in the stream in src.Rep.
func (c *copier) bytesIntoTyped(first int64) (int64, error) {
	n := c.src.end - c.src.first
	// A stream that is too long to address has room for any source.
	if end, err := c.dst.translate(c.dst.end, c.src.Rep); err == nil && n > end-first {
		return 0, c.differ(c.dst.end, c.src.first+end-first)
	}
	if c.dst.Rep == c.src.Rep {
		return first + n, nil
	}
	index, whole := c.dst.Type.ElementsIn(first+n, c.src.Rep)
	if end := c.dst.l.Tiled().BytesFor(index); whole {
		return end, nil
	} else if c.exact {
		return 0, c.differ(end, c.src.end)
	}
	return 0, insideElement(index)
}

// pairUp walks both sides run by run, and calls visit with each two stretches
// that are one stream in rep. It returns where the range ends in dst.
func (c *copier) pairUp(visit func(dst, src side, rep datatype.Rep) error) (int64, error) {
	dst, src := c.dst, c.src
	for src.first < src.end {
		if dst.first == dst.end {
			return 0, c.differ(dst.first, src.first)
		}
		to, from, rep := dst, src, dst.Rep
		var ok bool
		if src.l.Tiled().At(src.first).Unit.Kind == basic.Byte {
			ok, rep = pair(&to, &from), src.Rep
		} else {
			ok = pair(&from, &to)
		}
		if !ok {
			return 0, c.differ(dst.first, src.first)
		}
		if err := visit(to, from, rep); err != nil {
			return 0, err
		}
		dst.first, src.first = to.end, from.end
	}
	return dst.first, nil
}

// pair cuts typed down to some whole elements of its next run, and other to the
// same elements or the bytes that stand for them. It reports whether there are any.
func pair(typed, other *side) bool {
	run := typed.l.Tiled().At(typed.first)
	kind := run.Unit.Kind
	n, size := min(run.Left, (typed.end-typed.first)/run.Unit.Width), kind.Size(basic.Rep(other.Rep))
	next := other.l.Tiled().At(other.first)
	facing, end := next.Unit.Kind, other.first
	if facing != kind && facing != basic.Byte || run.Within != 0 || next.Within != 0 {
		return false
	}
	for next.Unit.Kind == facing {
		end = min(end+next.Left*next.Unit.Width, other.end)
		if end == other.end || (end-other.first)/size >= n {
			break
		}
		next = other.l.Tiled().At(end)
	}
	n = min(n, (end-other.first)/size)
	typed.end, other.end = typed.first+n*run.Unit.Width, other.first+n*size
	return n > 0
}
