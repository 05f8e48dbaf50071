package parquetread

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
)

var (
	errLevel  = errors.New("a level is higher than the schema allows")
	errLength = errors.New("a list does not have the length that the schema gives it")
)

func (t *task) skipSlots(c *cursor, n int) error {
	present := n
	if !c.def.skipRun(n, t.leaf.def) {
		if err := readHybrid(&c.def, t.def[:n]); err != nil {
			return err
		}
		present = bytes.Count(t.def[:n], []byte{t.leaf.def})
	}
	if present == 0 || !t.hasValues() {
		return nil
	}
	if err := t.startValues(c); err != nil {
		return err
	}
	return c.values.skip(present, t.scratch)
}

func (t *task) startValues(c *cursor) (err error) {
	if !c.started {
		c.values, err = newValues(t.leaf.element, c.values.encoding, c.values.data)
		c.started = true
	}
	return err
}

// exceedsLimit reports whether so many more slots would make the lists too large.
func (t *task) exceedsLimit(slots int) bool {
	if len(t.lists) == 0 {
		return false
	}
	total := int64(slots) * int64(t.size)
	for _, b := range t.levels[1:] {
		total += int64(len(b.Data))
	}
	return total > columnar.MaxDecoded
}

// appendSlots appends what n slots describe. The last level first gets its Valid,
// and then its values.
func (t *task) appendSlots(c *cursor, n int) error {
	if t.exceedsLimit(n) {
		return columnar.ErrTooLarge
	}
	last := t.levels[len(t.lists)]
	start := len(last.Valid)
	var err error
	if t.leaf.rep == 0 {
		err = t.appendFlat(c, columnar.Extend(&last.Valid, n))
	} else {
		err = t.appendNested(c, n)
	}
	if err != nil || !t.hasValues() {
		return err
	}
	return t.appendValues(c, last, last.Valid[start:])
}

// appendFlat fills valid for a column that has one slot in each row.
func (t *task) appendFlat(c *cursor, valid []byte) error {
	t.begun += int64(len(valid))
	if c.def.skipRun(len(valid), t.leaf.def) {
		columnar.Fill(valid, 1)
		return nil
	}
	if err := readHybrid(&c.def, valid); err != nil {
		return err
	}
	if slices.Max(valid) > t.leaf.def {
		return errLevel
	}
	if t.leaf.def == 1 && t.defined == 1 {
		return nil
	}
	for i, level := range valid {
		valid[i] = byteOf(level >= t.defined)
	}
	return nil
}

func byteOf(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// appendNested turns levels into lists, as in the Dremel paper: the repetition
// level says which list gains an item, and the definition level how deep that goes.
func (t *task) appendNested(c *cursor, n int) error {
	if err := readHybrid(&c.def, t.def[:n]); err != nil {
		return err
	}
	top, fixed := t.levels[0], len(t.fixed)
	for i, def := range t.def[:n] {
		rep := int(t.rep[i])
		if def > t.leaf.def || rep > int(t.leaf.rep) {
			return errLevel
		}
		if rep == 0 {
			if int64(len(top.Valid)) != t.begun*t.column.Cell {
				return errLength
			}
			t.begun++
		}
		var err error
		switch {
		case rep > fixed+len(t.lists): // an item of a list inside the struct that is read
		case rep > fixed:
			err = t.appendItem(rep-fixed, def)
		case fixed > 0 && def < t.fixed[fixed-1].node.def:
			err = t.appendNullCell(def)
		case int64(len(top.Valid)) >= t.begun*t.column.Cell:
			err = errLength
		default:
			t.appendElement(0, def)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// appendItem adds an element of a level to the last list of the level above.
func (t *task) appendItem(level int, def uint8) error {
	lists := t.levels[level-1].Data
	if len(lists) == 0 || def < t.lists[level-1].node.def {
		return errLevel
	}
	count := lists[len(lists)-storage.ReferenceSize:]
	if binary.NativeEndian.Uint64(count) == 0 {
		return errLevel // a list's first item comes with the list
	}
	binary.NativeEndian.PutUint64(count, binary.NativeEndian.Uint64(count)+1)
	t.appendElement(level, def)
	return nil
}

// appendElement adds an element to a level, and its first item to each level
// below that def reaches.
func (t *task) appendElement(level int, def uint8) {
	for ; level < len(t.lists); level++ {
		b, list := t.levels[level], t.lists[level]
		hasItem := def >= list.node.def
		b.Valid = append(b.Valid, byteOf(def >= list.defined))
		b.Data = columnar.AppendReference(b.Data, int64(byteOf(hasItem)), int64(len(b.Items.Valid)))
		if !hasItem {
			return
		}
	}
	t.levels[level].Valid = append(t.levels[level].Valid, byteOf(def >= t.defined))
}

// appendNullCell adds a null for each element of the fixed-size lists that def
// stops short of.
func (t *task) appendNullCell(def uint8) error {
	top, n := t.levels[0], int64(1)
	for i, length := range t.column.Dims {
		if def < t.fixed[i].node.def {
			n *= length
		}
	}
	if int64(len(top.Valid))+n > t.begun*t.column.Cell {
		return errLength
	}
	clear(columnar.Extend(&top.Valid, int(n)))
	if len(t.lists) > 0 {
		clear(columnar.Extend(&top.Data, int(n)*storage.ReferenceSize))
	}
	return nil
}

// appendValues appends a value for each 1 in valid, and zeros for each 0.
func (t *task) appendValues(c *cursor, dst *storage.Block, valid []byte) error {
	start, present := len(dst.Data), len(valid)-bytes.Count(valid, []byte{0})
	if present > 0 {
		if err := t.appendPresent(c, dst, present); err != nil {
			return err
		}
	}
	if present == len(valid) {
		return nil
	}
	columnar.Extend(&dst.Data, (len(valid)-present)*t.size)
	data := dst.Data[start:]
	switch t.size {
	case 1:
		scatter(data, valid, present)
	case 4:
		scatter(rawbytes.As[[4]byte](data), valid, present)
	case 8:
		scatter(rawbytes.As[[8]byte](data), valid, present)
	case storage.ReferenceSize:
		scatter(rawbytes.As[[storage.ReferenceSize]byte](data), valid, present)
	default:
		scatterBytes(data, valid, present, t.size)
	}
	return nil
}

// scatter moves the first of values, of which so many are present, to the places
// that valid marks.
func scatter[T any](values []T, valid []byte, present int) {
	var zero T
	for i := len(valid) - 1; i >= present; i-- {
		if valid[i] == 0 {
			values[i] = zero
		} else {
			present--
			values[i] = values[present]
		}
	}
}

func scatterBytes(data, valid []byte, present, size int) {
	for i := len(valid) - 1; i >= present; i-- {
		if valid[i] == 0 {
			clear(data[i*size:][:size])
		} else {
			present--
			copy(data[i*size:][:size], data[present*size:])
		}
	}
}

// appendPresent appends the next n values of a page.
func (t *task) appendPresent(c *cursor, dst *storage.Block, n int) error {
	if err := t.startValues(c); err != nil {
		return err
	}
	v, arrays := &c.values, t.arrays[:n]
	switch {
	case v.encoding == encodingDictionary:
		return t.appendEntries(v, dst, n)
	case !t.column.HasArrays():
		return t.readNumbers(columnar.Extend(&dst.Data, n*t.size), v, n, t.scratch)
	}
	if err := v.arrays(arrays, t.scratch); err != nil {
		return err
	}
	return t.arrayWriter.Append(dst, arrays, v.encoding == encodingDeltaArrays)
}

// appendEntries appends the entries of the dictionary that the next n indices name.
func (t *task) appendEntries(v *values, dst *storage.Block, n int) error {
	if t.dictionary == nil {
		return errors.New("a page needs a dictionary, but its column has none")
	}
	indices, arrays := t.indices[:n], t.arrays[:n]
	if err := readHybrid(&v.small, indices); err != nil {
		return err
	}
	if !t.column.HasArrays() {
		return columnar.Gather(columnar.Extend(&dst.Data, n*t.size), t.dictionary.numbers, indices, t.size)
	}
	if err := columnar.Lookup(arrays, t.dictionary.arrays, indices); err != nil {
		return err
	}
	return t.arrayWriter.Append(dst, arrays, true)
}
