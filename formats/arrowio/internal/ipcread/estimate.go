package ipcread

import (
	"context"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/blob"
)

// sample chooses the batch that stands for all in estimates, and reads, all at
// once, the sizes that its compressed strings decode to.
func (f *file) sample(ctx context.Context) error {
	for i, b := range f.batches {
		if largest := f.batches[f.largest]; b.end-b.body > largest.end-largest.body {
			f.largest = i
		}
	}
	var lengths []blob.Range
	for field, l := range f.layouts {
		if len(f.batches) == 0 || field.Kind != columnar.Text && field.Kind != columnar.Bytes {
			continue
		}
		b, l := f.arraysOf(l)
		for _, s := range b.sampleBuffers(l) {
			if b.codec != codecNone && s.size >= lengthSize {
				lengths = append(lengths, blob.Range{Offset: s.offset, Data: make([]byte, lengthSize)})
			}
		}
	}
	if err := f.Read(ctx, lengths...); err != nil {
		return err
	}
	f.decodedSizes = make(map[int64]int64, len(lengths))
	for _, length := range lengths {
		f.decodedSizes[length.Offset] = int64At(length.Data, 0)
	}
	return nil
}

// arraysOf returns where a field's arrays of bytes lie: in the largest batch, or
// in the dictionary that this uses.
func (f *file) arraysOf(l *layout) (*batch, *layout) {
	if l.entries != nil {
		if version, _ := f.findDictionary(l.dictionaryID, f.largest); version >= 0 {
			return f.dictionaries[l.dictionaryID][version].parts[0].batch, l.entries
		}
	}
	return f.batches[f.largest], l
}

// firstDataBuffer follows the validity and the offsets or views.
const firstDataBuffer = 2

// sampleBuffers returns a few of the buffers that hold a field's bytes. Writers of
// views fill buffer after buffer, so a few stand for them all.
func (b *batch) sampleBuffers(l *layout) (spans []span) {
	count := b.bufferCount(l) - firstDataBuffer
	sampled := min(count, 4)
	for i := range sampled {
		// A buffer that is misplaced is reported if its values are wanted.
		if s, err := b.buffer(l, firstDataBuffer+i*count/sampled); err == nil {
			spans = append(spans, s)
		}
	}
	return spans
}

// ItemBytes implements [columnar.Reader].
func (r *reader) ItemBytes() int64 {
	if len(r.file.batches) == 0 {
		return 0
	}
	b, leaf := r.file.batches[r.file.largest], r.file.layouts[r.column.Leaf()]
	var total float64
	for level := 1; level <= r.column.Lists; level++ {
		items, _ := b.node(r.file.layouts[r.level(level)[0]])
		total += float64(items) * float64(r.column.ElementSize(level))
	}
	if r.column.HasArrays() {
		arrays, _ := b.node(leaf)
		total += float64(arrays) * r.arrayLength(leaf)
	}
	return columnar.Share(total, float64(b.rows))
}

// arrayLength returns the mean length of a field's arrays, or of the entries of
// its dictionary.
func (r *reader) arrayLength(l *layout) float64 {
	if leaf := r.column.Leaf(); leaf.Kind == columnar.FixedBytes {
		return float64(leaf.Len)
	}
	b, l := r.file.arraysOf(l)
	sampled, buffers := b.sampleBuffers(l), b.bufferCount(l)-firstDataBuffer
	var total float64
	for _, s := range sampled {
		total += float64(max(r.file.decodedSizes[s.offset], s.size)) * float64(buffers) / float64(len(sampled))
	}
	arrays, _ := b.node(l)
	return total/float64(max(arrays, 1)) + 1
}
