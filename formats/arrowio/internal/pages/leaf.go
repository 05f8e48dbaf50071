package pages

import (
	"encoding/binary"
	"math/bits"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/bitutil"
	"github.com/apache/arrow/go/v15/parquet"

	"github.com/dtio/dtio/internal/rawbytes"
)

// A leaf is an array without children, of which only some values are stored.
type leaf struct {
	data    arrow.ArrayData
	present []byte // a bitmap of those values; nil for all
	count   int
}

func (l leaf) has(i int) bool { return l.present == nil || bitutil.BitIsSet(l.present, i) }

// buffer returns one of an array's buffers, which an empty array may lack.
func buffer(data arrow.ArrayData, i int) []byte {
	if b := data.Buffers()[i]; b != nil {
		return b.Bytes()
	}
	return nil
}

// physical lists the numbers that Parquet stores, each in its own sort order.
type physical interface {
	int32 | uint32 | int64 | uint64 | float32 | float64
}

type integer interface {
	int32 | uint32 | int64 | uint64
}

// A style is a way to encode the values of a leaf.
type style int

const (
	bestStyle  style = iota // whichever encoding suits them
	plainStyle              // for the entries of a dictionary
)

func (e *Encoder) addLeaf(l leaf, lv levels) { e.addChunk(lv, e.code(l, bestStyle)) }

// code prepares the values of l. The result holds until the next call.
func (e *Encoder) code(l leaf, s style) valueCoder {
	switch l.data.DataType().ID() {
	case arrow.BOOL:
		return e.codeBools(l)
	case arrow.STRING:
		return e.codeStrings(l, s)
	case arrow.INT8:
		return codeIntegers(e, widened[int8, int32](e, l), s)
	case arrow.INT16:
		return codeIntegers(e, widened[int16, int32](e, l), s)
	case arrow.INT32, arrow.DATE32:
		return codeIntegers(e, dense[int32](e, l), s)
	case arrow.UINT8:
		return codeIntegers(e, widened[uint8, uint32](e, l), s)
	case arrow.UINT16:
		return codeIntegers(e, widened[uint16, uint32](e, l), s)
	case arrow.UINT32:
		return codeIntegers(e, dense[uint32](e, l), s)
	case arrow.UINT64:
		return codeIntegers(e, dense[uint64](e, l), s)
	case arrow.FLOAT32:
		return codeNumbers(e, dense[float32](e, l), s)
	case arrow.FLOAT64:
		return codeNumbers(e, dense[float64](e, l), s)
	}
	return codeIntegers(e, dense[int64](e, l), s) // the schema admits nothing else
}

// dense returns the values that l stores, without a copy if it can.
func dense[T physical](e *Encoder, l leaf) []T {
	if l.present == nil {
		return rawbytes.As[T](buffer(l.data, 1))[:l.count]
	}
	return widened[T, T](e, l)
}

func widened[From physical | int8 | uint8 | int16 | uint16, To physical](e *Encoder, l leaf) []To {
	all := rawbytes.As[From](buffer(l.data, 1))[:l.data.Len()]
	out := scratch[To](&e.words, l.count+1)
	if l.present == nil {
		for i, v := range all {
			out[i] = To(v)
		}
		return out[:l.count]
	}
	n := 0
	for i, v := range all {
		out[n] = To(v)
		n += int(l.present[i>>3] >> (i & 7) & 1)
	}
	return out[:n]
}

// scratch returns n values in words, which grows as needed.
func scratch[T physical](words *[]uint64, n int) []T {
	*words = resized(*words, (n*sizeOf[T]()+7)/8)
	return rawbytes.As[T](rawbytes.Of(*words))[:n]
}

func sizeOf[T physical]() int { return binary.Size(T(0)) }

// codeNumbers uses a dictionary for values that repeat.
func codeNumbers[T physical](e *Encoder, values []T, s style) valueCoder {
	if s == bestStyle {
		if entries := hashed(e, values); entries != nil {
			return indexed(codeNumbers(e, entries, plainStyle), len(entries), e.indices, 0)
		}
	}
	return valueCoder{
		encoding: parquet.Encodings.Plain,
		bits:     8 * sizeOf[T](),
		stats:    numberStats(values),
		page:     func(dst []byte, from, to int) []byte { return appendPlain(dst, values[from:to]) },
	}
}

// codeIntegers also tries differences, for values that do not repeat.
func codeIntegers[T integer](e *Encoder, values []T, s style) valueCoder {
	coder := codeNumbers(e, values, s)
	if s == bestStyle && coder.encoding == parquet.Encodings.Plain && hasSmallSteps(values) {
		coder.encoding, coder.bits = parquet.Encodings.DeltaBinaryPacked, 16
		coder.page = func(dst []byte, from, to int) []byte { return appendDeltas(dst, values[from:to]) }
	}
	return coder
}

func appendPlain[T physical](dst []byte, values []T) []byte {
	if rawbytes.BigEndian {
		dst, _ = binary.Append(dst, binary.LittleEndian, values) // fails only on types of no fixed size
		return dst
	}
	return append(dst, rawbytes.Of(values)...)
}

// indexed codes values by their index, plus base, into a dictionary that has
// so many entries.
func indexed(dictionary valueCoder, entries int, indices []uint16, base uint16) valueCoder {
	width := indexWidth(entries)
	return valueCoder{
		encoding:   parquet.Encodings.RLEDict,
		bits:       width,
		dictionary: dictionary.page,
		entries:    entries,
		stats:      dictionary.stats,
		page: func(dst []byte, from, to int) []byte {
			return appendHybrid(append(dst, byte(width)), indices[from:to], base, width)
		},
	}
}

// indexWidth is never 0, which some readers refuse.
func indexWidth(entries int) int { return max(bits.Len(uint(entries-1)), 1) }

func (e *Encoder) codeBools(l leaf) valueCoder {
	all := buffer(l.data, 1)
	e.bitmap = resized(e.bitmap, l.count/8+1)
	clear(e.bitmap)
	n, set := 0, 0
	for i := range l.data.Len() {
		if l.has(i) {
			bit := all[i>>3] >> (i & 7) & 1
			e.bitmap[n>>3] |= bit << (n & 7)
			n, set = n+1, set+int(bit)
		}
	}
	return valueCoder{
		encoding: parquet.Encodings.Plain,
		bits:     1,
		stats:    boolStats(set, n),
		page: func(dst []byte, from, to int) []byte {
			for i := from; i < to; i += 8 {
				dst = append(dst, byte(window(e.bitmap, i)))
			}
			return dst
		},
	}
}
