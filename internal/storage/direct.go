package storage

import "context"

const (
	// tileBytes of records stay in the L2 cache while each column takes its part.
	tileBytes = 256 << 10
	// minTileRows spreads the cost of a call over enough values.
	minTileRows = 256
	// minStretch rows, however far apart, lie between releases.
	minStretch = 8
)

// BatchBytes raises the size of a batch of so many columns, if they are so many
// that the fixed cost of reading each would outweigh its values.
func BatchBytes(columns int, bytes int64) int64 {
	const wide, perColumn, most = 256, 2 << 10, 32 << 20
	if columns <= wide {
		return bytes
	}
	return max(bytes, min(int64(columns)*perColumn, most))
}

// readDirect fills the parts that need no buffer, and releases mapped pages as it
// passes them. Each part has a whole number of values for each of rows.
func (s *Scan) readDirect(ctx context.Context, parts []Part, rows int64) (int, error) {
	var passed pages
	defer passed.release()
	tile, stretch := s.pace(parts, rows)
	for start := int64(0); start < rows; start += stretch {
		end := min(start+stretch, rows)
		for at := start; at < end; at += tile {
			for i, part := range parts {
				c, per := &s.columns[part.Column], part.N/rows
				if c.group != nil {
					continue
				}
				if err := c.Plan.Read(ctx, part.Block, at*per, part.First+at*per, min(tile, end-at)*per); err != nil {
					return i, err
				}
			}
		}
		for _, part := range parts {
			c, per := &s.columns[part.Column], part.N/rows
			// A small column that is read again and again is better kept.
			if f := c.Plan.flat; c.group == nil && f != nil && (!c.Revisit || f.bytes.len() > releaseBytes) {
				passed.add(f.source, f.span(part.First+start*per, (end-start)*per))
			}
		}
		passed.release()
	}
	return 0, nil
}

// pace returns how many rows make a tile, and how many lie between releases.
func (s *Scan) pace(parts []Part, rows int64) (tile, stretch int64) {
	pitch, sharing := int64(1), 0
	var last Array
	for _, part := range parts {
		c := &s.columns[part.Column]
		if f := c.Plan.flat; c.group == nil && f != nil && part.N > 0 {
			pitch = max(pitch, f.bytes.len()/max(f.n/(part.N/rows), 1))
			if c.Plan.array == last {
				sharing++
			}
			last = c.Plan.array
		}
	}
	stretch = min(max(BatchBytes(len(parts), releaseBytes)/pitch, minStretch), max(rows, 1))
	if sharing == 0 {
		return stretch, stretch
	}
	return max(tileBytes/pitch, minTileRows), stretch
}

// pages collects what a scan has passed, to release it in few calls.
type pages []sourceSpan

type sourceSpan struct {
	source *Source
	span
}

func (p *pages) add(source *Source, s span) {
	if s.hi == 0 {
		return
	}
	if last := len(*p) - 1; last >= 0 {
		if t := &(*p)[last]; t.source == source && t.lo <= s.hi+releaseBytes && s.lo <= t.hi+releaseBytes {
			t.span = t.union(s)
			return
		}
	}
	*p = append(*p, sourceSpan{source, s})
}

func (p *pages) release() {
	for _, s := range *p {
		s.source.release(s.span)
	}
	*p = (*p)[:0]
}
