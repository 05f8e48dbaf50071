package value

import "github.com/dtio/dtio/internal/rawbytes"

// IsMissing reports whether every value in a row is null. An empty list or
// string is a value.
func (v *Values) IsMissing(t *Type, row int) bool {
	size := int(t.Cell())
	for i := row * size; i < (row+1)*size; i++ {
		if v.IsNull(i) {
			continue
		}
		if t.Kind != Struct {
			return false
		}
		for j, f := range t.Fields {
			if !v.Children[j].IsMissing(f.Type, i) {
				return false
			}
		}
	}
	return true
}

// Keep drops all but the given rows, which ascend, in place.
func (v *Values) Keep(t *Type, rows []int32) {
	kept := rows
	if size := int32(t.Cell()); size != 1 {
		kept = make([]int32, 0, len(rows)*int(size))
		for _, row := range rows {
			kept = appendRange(kept, row*size, (row+1)*size)
		}
	}
	switch t.Kind {
	case Text:
		data := v.Data[:0]
		v.keepOffsets(kept, func(from, to int32) { data = append(data, v.Data[from:to]...) })
		v.Data = data
		v.keepStoredText(kept, t.Chars)
	case List:
		var items []int32
		v.keepOffsets(kept, func(from, to int32) { items = appendRange(items, from, to) })
		v.Children[0].Keep(t.Item, items)
	case Struct:
		for i, f := range t.Fields {
			v.Children[i].Keep(f.Type, kept)
		}
	default:
		v.keepNumbers(kept, int(t.Number.Size()))
	}
	v.keepNulls(kept)
}

// keepStoredText keeps the stored form of strings in step, if they have a fixed width.
func (v *Values) keepStoredText(kept []int32, chars int64) {
	if chars == 0 || v.Len == 0 {
		return
	}
	stored, size := v.block.Data, len(v.block.Data)/v.Len
	for at, i := range kept {
		copy(stored[at*size:], stored[int(i)*size:][:size])
	}
	v.block.Data = stored[:len(kept)*size]
}

func appendRange(numbers []int32, from, to int32) []int32 {
	for i := from; i < to; i++ {
		numbers = append(numbers, i)
	}
	return numbers
}

// keepOffsets hands take the range of bytes or items that each kept value had.
func (v *Values) keepOffsets(kept []int32, take func(from, to int32)) {
	end := int32(0)
	for at, i := range kept {
		// Offset at is rewritten only now, because the value before it may have needed it.
		from, to := v.Offsets[i], v.Offsets[i+1]
		take(from, to)
		v.Offsets[at] = end
		end += to - from
	}
	v.Offsets = append(v.Offsets[:len(kept)], end)
}

func (v *Values) keepNumbers(kept []int32, size int) {
	switch size {
	case 1:
		keepElements(v.Data, kept)
	case 2:
		keepElements(rawbytes.As[uint16](v.Data), kept)
	case 4:
		keepElements(rawbytes.As[uint32](v.Data), kept)
	case 8:
		keepElements(rawbytes.As[uint64](v.Data), kept)
	default:
		keepElements(rawbytes.As[complex128](v.Data), kept)
	}
	v.Data = v.Data[:len(kept)*size]
}

func keepElements[T any](elements []T, kept []int32) {
	for at, i := range kept {
		elements[at] = elements[i]
	}
}

// keepNulls moves the bits of the kept values down, and sets Len.
func (v *Values) keepNulls(kept []int32) {
	v.Len = len(kept)
	if v.Nulls == 0 {
		return
	}
	for at, i := range kept {
		valid := v.Valid[i>>3] >> (i & 7) & 1
		v.Valid[at>>3] = v.Valid[at>>3]&^(1<<(at&7)) | valid<<(at&7)
	}
	v.Valid, v.Nulls = v.Valid[:(v.Len+7)/8], 0
	if spare := -v.Len & 7; spare > 0 {
		v.Valid[len(v.Valid)-1] &= 0xFF >> spare
	}
	v.CountNulls()
}
