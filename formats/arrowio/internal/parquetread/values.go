package parquetread

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/storage/filter/planes"
)

// The encodings.
const (
	encodingPlain           = 0
	encodingPlainDictionary = 2
	encodingRLE             = 3
	encodingBitPacked       = 4
	encodingDeltas          = 5
	encodingDeltaLengths    = 6
	encodingDeltaArrays     = 7
	encodingDictionary      = 8
	encodingStreamSplit     = 9
)

// values reads the values of a page that are not null, in their physical type. A
// copy of it goes on from the same place.
type values struct {
	encoding int64
	width    int // of a value, or 0 if that varies
	data     []byte
	// small has the indices into a dictionary, or bools.
	small hybrid
	// numbers has integers or the lengths of arrays, and prefixes how much of the
	// previous array each starts with.
	numbers, prefixes deltas
	previous          []byte
	done              int // values given from split streams
}

// newValues starts on a page that has at least one value.
func newValues(e *element, encoding int64, data []byte) (v values, err error) {
	v = values{encoding: encoding, width: e.width(), data: data}
	isArray := e.physical == typeByteArray || e.physical == typeFixedArray
	switch {
	case encoding == encodingDictionary || encoding == encodingPlainDictionary:
		if len(data) == 0 || data[0] > 32 {
			return v, errors.New("a page of indices does not give their width")
		}
		v.encoding, v.small = encodingDictionary, hybrid{width: uint(data[0]), data: data[1:]}
	case e.physical == typeBoolean && encoding == encodingPlain:
		v.encoding, v.small = encodingRLE, hybrid{width: 1, packed: data, left: int(min(8*int64(len(data)), 1<<31-1))}
	case e.physical == typeBoolean && encoding == encodingRLE:
		v.small.width = 1
		v.small.data, _, err = cutSized(data)
	case encoding == encodingPlain:
	case encoding == encodingStreamSplit && v.width > 1 || encoding == encodingStreamSplit && isArray && v.width == 1:
		if len(data)%v.width != 0 {
			err = errors.New("the streams of a page differ in length")
		}
	case encoding == encodingDeltas && (e.physical == typeInt32 || e.physical == typeInt64):
		v.numbers, err = newDeltas(data)
	case encoding == encodingDeltaLengths && isArray:
		v.numbers, v.data, err = cutDeltas(data)
	case encoding == encodingDeltaArrays && isArray:
		v.prefixes, data, err = cutDeltas(data)
		if err == nil {
			v.numbers, v.data, err = cutDeltas(data)
		}
	default:
		err = errkind.Errorf(errkind.ErrUnsupported, "a page has encoding %d, which dtio does not know for its type", encoding)
	}
	return v, err
}

// cutSized splits off bytes that follow their length.
func cutSized(data []byte) (part, rest []byte, err error) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return nil, nil, errShortPage
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}

func cutDeltas(data []byte) (d deltas, rest []byte, err error) {
	d, err = newDeltas(data)
	if err == nil {
		rest, err = d.rest()
	}
	return d, rest, err
}

// fixed returns the next n values of one width, side by side and little-endian.
// They lie in the page or in s.
func (v *values) fixed(n int, s *scratch) ([]byte, error) {
	if v.encoding == encodingPlain {
		return v.next(uint64(n) * uint64(v.width))
	}
	if int64(n)*int64(v.width) > columnar.MaxDecoded {
		return nil, columnar.ErrTooLarge
	}
	s.physical = s.physical[:0]
	dst := columnar.Extend(&s.physical, n*v.width)
	switch v.encoding {
	case encodingRLE:
		return dst, v.bools(dst)
	case encodingStreamSplit:
		return dst, v.joinStreams(dst, n)
	case encodingDeltas:
		return dst, v.integers(dst, s.numbers[:n])
	}
	arrays := s.arrays[:n]
	if err := v.arrays(arrays, s); err != nil {
		return nil, err
	}
	for i, array := range arrays {
		copy(dst[i*v.width:], array)
	}
	return dst, nil
}

func (v *values) next(n uint64) ([]byte, error) {
	if n > uint64(len(v.data)) {
		return nil, errShortPage
	}
	part := v.data[:n:n]
	v.data = v.data[n:]
	return part, nil
}

func (v *values) bools(dst []byte) error {
	if err := readHybrid(&v.small, dst); err != nil {
		return err
	}
	for i := range dst {
		dst[i] &= 1 // a run's value takes a whole byte
	}
	return nil
}

func (v *values) joinStreams(dst []byte, n int) error {
	length := len(v.data) / v.width
	if n > length-v.done {
		return errShortPage
	}
	streams := make([][]byte, v.width)
	for i := range streams {
		streams[i] = v.data[i*length+v.done:][:n]
	}
	v.done += n
	planes.Join(dst, streams)
	return nil
}

func (v *values) integers(dst []byte, numbers []uint64) error {
	if err := v.numbers.read(numbers); err != nil {
		return err
	}
	for i, x := range numbers {
		if v.width == 4 {
			binary.LittleEndian.PutUint32(dst[4*i:], uint32(x))
		} else {
			binary.LittleEndian.PutUint64(dst[8*i:], x)
		}
	}
	return nil
}

// arrays fills dst with the next values, as arrays of bytes.
func (v *values) arrays(dst [][]byte, s *scratch) (err error) {
	switch {
	case v.encoding == encodingDeltaLengths || v.encoding == encodingDeltaArrays:
		return v.deltaArrays(dst, s)
	case v.width == 0:
		data := v.data
		for i := 0; i < len(dst) && err == nil; i++ {
			dst[i], data, err = cutSized(data)
		}
		v.data = data
		return err
	}
	joined, err := v.fixed(len(dst), s)
	for i := 0; i < len(dst) && err == nil; i++ {
		dst[i] = joined[i*v.width:][:v.width]
	}
	return err
}

func (v *values) deltaArrays(dst [][]byte, s *scratch) error {
	lengths := s.numbers[:len(dst)]
	err := v.numbers.read(lengths)
	for i := 0; i < len(dst) && err == nil; i++ {
		dst[i], err = v.next(uint64(uint32(lengths[i])))
	}
	if err == nil && v.encoding == encodingDeltaArrays {
		err = v.addPrefixes(dst, lengths)
	}
	for i := 0; i < len(dst) && err == nil && v.width > 0; i++ {
		if len(dst[i]) != v.width {
			err = fmt.Errorf("a value has %d bytes, and its type %d", len(dst[i]), v.width)
		}
	}
	return err
}

// addPrefixes turns suffixes into whole arrays, in new memory. One that adds
// nothing to the array before it shares that array's.
func (v *values) addPrefixes(suffixes [][]byte, prefixes []uint64) error {
	if err := v.prefixes.read(prefixes); err != nil {
		return err
	}
	total, previous := uint64(0), uint64(len(v.previous))
	for i, suffix := range suffixes {
		prefixes[i] = uint64(uint32(prefixes[i]))
		if prefixes[i] > previous {
			return errors.New("a string starts with more of the one before it than there is")
		}
		previous = prefixes[i] + uint64(len(suffix))
		if len(suffix) > 0 {
			total += previous
		}
	}
	if total > columnar.MaxDecoded {
		return columnar.ErrTooLarge
	}
	room := make([]byte, 0, total)
	for i, suffix := range suffixes {
		v.previous = v.previous[:prefixes[i]]
		if len(suffix) > 0 {
			v.previous = append(append(room, v.previous...), suffix...)
			room = v.previous[len(v.previous):]
		}
		suffixes[i] = v.previous
	}
	return nil
}

// skip passes over n values.
func (v *values) skip(n int, s *scratch) (err error) {
	switch {
	case v.encoding == encodingDictionary:
		err = readHybrid(&v.small, s.indices[:n])
	case v.width == 0:
		err = v.arrays(s.arrays[:n], s)
	default:
		_, err = v.fixed(n, s)
	}
	return err
}
