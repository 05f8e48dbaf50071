package ipcread

import (
	"context"
	"errors"
	"sort"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/storage"
)

// A dictionary is a message of entries and the deltas that add to it. In a stream
// a later one with the same id replaces it.
type dictionary struct {
	parts []dictionaryPart
}

type dictionaryPart struct {
	*batch
	firstBatch int   // the number of the first record batch that may use it
	total      int64 // the entries up to its last
}

func (f *file) addDictionary(m message) error {
	b, err := newBatch(m, m.header.table(dictionaryData))
	if err != nil {
		return err
	}
	id := m.header.int64(dictionaryID)
	versions := f.dictionaries[id]
	if len(versions) == 0 || m.header.byte(dictionaryIsDelta) == 0 {
		versions = append(versions, new(dictionary))
		f.dictionaries[id] = versions
	}
	d := versions[len(versions)-1]
	part := dictionaryPart{b, len(f.batches), d.len() + b.rows}
	if b.rows < 0 || part.total < 0 {
		return errors.New("a dictionary claims an impossible number of entries")
	}
	d.parts = append(d.parts, part)
	return nil
}

func (d *dictionary) len() int64 {
	if len(d.parts) == 0 {
		return 0
	}
	return d.parts[len(d.parts)-1].total
}

// findDictionary returns the number of the version that a record batch uses, and
// how many of its entries came before that batch.
func (f *file) findDictionary(id int64, group int) (version int, entries int64) {
	versions := f.dictionaries[id]
	version = sort.Search(len(versions), func(i int) bool { return versions[i].parts[0].firstBatch > group }) - 1
	if version < 0 {
		return version, 0
	}
	parts := versions[version].parts
	return version, parts[sort.Search(len(parts), func(i int) bool { return parts[i].firstBatch > group })-1].total
}

// entries returns a version of a field's dictionary, decoded.
func (t *task) entries(ctx context.Context, l *layout, version int) (*storage.Block, error) {
	return t.dictionaries.Get(int64(version), func() (*storage.Block, int64, error) {
		d := t.file.dictionaries[l.dictionaryID][version]
		if d.len() > columnar.MaxDecoded/int64(t.column.ValueSize()) {
			return nil, 0, columnar.ErrTooLarge
		}
		entries := &storage.Block{Items: new(storage.Block)}
		for _, part := range d.parts {
			// Its buffers are wanted only once, so they go with this reader.
			from := task{reader: &reader{file: t.file, column: t.column}, batch: part.batch}
			if err := from.checkLength(l.entries, part.rows); err != nil {
				return nil, 0, err
			}
			valid := columnar.Extend(&entries.Valid, int(part.rows))
			columnar.Fill(valid, 1)
			if err := from.readLeaf(ctx, l.entries, 0, valid, entries); err != nil {
				return nil, 0, err
			}
		}
		return entries, int64(len(entries.Data) + len(entries.Items.Data)), nil
	})
}

// appendEntries appends the entries that the indices from first on name.
func (t *task) appendEntries(ctx context.Context, l *layout, first int64, valid []byte, dst *storage.Block) error {
	version, count := t.file.findDictionary(l.dictionaryID, t.group)
	stored, err := t.values(ctx, l, first, int64(len(valid)))
	if err != nil {
		return err
	}
	entries := new(storage.Block)
	if count > 0 {
		entries, err = t.entries(ctx, l, version)
		if err != nil {
			return err
		}
	}
	indices := make([]uint32, len(valid))
	for i := range valid {
		if valid[i] == 0 {
			continue
		}
		index := t.file.integer(stored, i, l.width, l.signed)
		if index < 0 || index >= count {
			return columnar.ErrIndex
		}
		indices[i], valid[i] = uint32(index), entries.Valid[index]
	}
	size := t.column.ValueSize()
	switch {
	case count == 0:
		clear(columnar.Extend(&dst.Data, len(valid)*size))
		return nil
	case !t.column.HasArrays():
		return columnar.Gather(columnar.Extend(&dst.Data, len(valid)*size), entries.Data, indices, size)
	}
	arrays := make([][]byte, len(valid))
	for i, index := range indices {
		if valid[i] != 0 {
			n, start := columnar.Reference(entries.Data, int(index))
			arrays[i] = entries.Items.Data[start:][:n]
		}
	}
	return t.arrayWriter.Append(dst, arrays, true)
}
