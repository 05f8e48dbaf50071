package pages

import (
	"bytes"
	"encoding/binary"

	"github.com/apache/arrow/go/v15/parquet"

	"github.com/dtio/dtio/internal/rawbytes"
)

// texts are the buffers of an array of strings.
type texts struct {
	offsets []int32
	data    []byte
}

func (s texts) at(i int32) []byte { return s.data[s.offsets[i]:s.offsets[i+1]] }

func (e *Encoder) codeStrings(l leaf, st style) valueCoder {
	s := texts{rawbytes.As[int32](buffer(l.data, 1)), buffer(l.data, 2)}
	e.picked = resized(e.picked, l.count)[:0]
	for i := range l.data.Len() {
		if l.has(i) {
			e.picked = append(e.picked, int32(i))
		}
	}
	if st == bestStyle {
		if entries := e.hashStrings(s); entries != nil {
			return indexed(plainStrings(s, entries), len(entries), e.indices, 0)
		}
	}
	return plainStrings(s, e.picked)
}

func plainStrings(s texts, picked []int32) valueCoder {
	return valueCoder{
		encoding: parquet.Encodings.Plain,
		bits:     8 * min(4+len(s.data)/max(len(picked), 1), pageBytes),
		stats:    stringStats(s, picked),
		page: func(dst []byte, from, to int) []byte {
			for _, i := range picked[from:to] {
				text := s.at(i)
				dst = append(binary.LittleEndian.AppendUint32(dst, uint32(len(text))), text...)
			}
			return dst
		},
	}
}

// hashStrings does for e.picked what hashed does for numbers.
func (e *Encoder) hashStrings(s texts) (entries []int32) {
	limit, seen := hashLimit(len(e.picked)), make(map[string]uint16)
	e.indices = resized(e.indices, len(e.picked))
	for n, i := range e.picked {
		text := s.at(i)
		if n > 0 && bytes.Equal(text, s.at(e.picked[n-1])) {
			e.indices[n] = e.indices[n-1]
			continue
		}
		index, ok := seen[string(text)]
		if !ok {
			if len(entries) == limit || len(entries) >= probed-minRepeats && n < probed {
				return nil
			}
			index = uint16(len(entries))
			seen[string(text)], entries = index, append(entries, i)
		}
		e.indices[n] = index
	}
	return entries
}
