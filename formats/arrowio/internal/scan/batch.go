package scan

import (
	"context"

	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// A Batch holds decoded rows. Reading again overwrites them.
type Batch struct {
	Rows int
	// Values has an entry for each of the plan's fields.
	Values []value.Values

	read   model.Batch
	source value.Values
}

// Read fills b with the table's rows first..first+n, less those that p drops.
func (b *Batch) Read(ctx context.Context, p *Plan, first, n int64) error {
	if err := p.Scan.ReadBatch(ctx, &b.read, first, n); err != nil {
		return err
	}
	b.Rows, b.Values = b.read.Rows, append(b.Values[:0], b.read.Values...)
	if p.HasSource() {
		FillText(&b.source, p.File, b.Rows)
		b.Values = append(b.Values, b.source)
	}
	return nil
}

// FillText sets v to n copies of text.
func FillText(v *value.Values, text string, n int) {
	v.Len, v.Data, v.Offsets = n, v.Data[:0], append(v.Offsets[:0], 0)
	for range n {
		v.Data = append(v.Data, text...)
		v.Offsets = append(v.Offsets, int32(len(v.Data)))
	}
}
