package pages

import (
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
)

// MaxEntries is the size of the largest dictionary.
const MaxEntries = 1 << 16

// A cycle is a column of indices in which row r holds
// (phase + r) / repeat % entries.
type cycle struct {
	phase, repeat int64
	entries, rows int
}

// cyclePages are the data pages of a cycle. They do not depend on what the
// entries are, so the inner coordinates of a grid are encoded only once.
type cyclePages struct {
	data      []byte
	plainSize int64
}

// maxCycles bounds the cycles that an Encoder remembers.
const maxCycles = 64

// AddCycle adds a coordinate: a column that goes through entries in turn, again
// and again, staying for repeat rows on each but for phase fewer on the very
// first. The entries have no children or nulls, and every one is reached.
func (e *Encoder) AddCycle(entries arrow.ArrayData, phase, repeat int64) {
	n := entries.Len()
	c := e.startChunk(indexed(e.code(leaf{data: entries, count: n}, plainStyle), n, nil, 0))
	key := cycle{phase, repeat, n, e.rows}
	if known, ok := e.cycles[key]; ok {
		e.out = append(e.out, known.data...)
		c.plainSize, c.slots, c.dataPages = c.plainSize+known.plainSize, int64(e.rows), 1
	} else {
		before := c.plainSize
		e.page, _, _ = (&flatLevels{rows: e.rows}).next(e.page[:0], e.rows)
		e.page = e.appendCycle(e.page, key)
		e.dataPage(&c, e.rows)
		if repeat < minRun {
			e.remember(key, cyclePages{slices.Clone(e.out[c.dataStart:]), c.plainSize - before})
		}
	}
	e.endChunk(c, 0)
}

func (e *Encoder) remember(key cycle, pages cyclePages) {
	if len(e.cycles) == maxCycles {
		clear(e.cycles)
	}
	if len(pages.data) <= pageBytes/4 {
		e.cycles[key] = pages
	}
}

func (e *Encoder) appendCycle(dst []byte, c cycle) []byte {
	width := indexWidth(c.entries)
	dst = append(dst, byte(width))
	e.indices = e.indices[:0]
	if c.repeat < minRun {
		e.indices = resized(e.indices, c.rows)[:0]
	}
	for row, index, stay := 0, 0, c.repeat-c.phase; row < c.rows; stay = c.repeat {
		n := int(min(stay, int64(c.rows-row)))
		if c.repeat >= minRun {
			dst = appendRun(dst, n, uint16(index), width)
		} else {
			for range n {
				e.indices = append(e.indices, uint16(index))
			}
		}
		row += n
		if index++; index == c.entries {
			index = 0
		}
	}
	return appendStretch(dst, e.indices, 0, width)
}
