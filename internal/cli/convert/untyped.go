package convert

import (
	"context"
	"os"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/arrowio"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/query"
)

// settleTypes looks into the later inputs for the types that the first table lacks.
func (j Job) settleTypes(ctx context.Context, w *arrowio.Writer, first *model.Table, input int) error {
	typed, err := w.Preview((*formats.Table)(first))
	if typed || err != nil {
		return err
	}
	later := j.Walk
	later.Idle, later.Skips = true, func(other int) bool { return other <= input || isPipe(later.Inputs.Names[other]) }
	return later.InTurn(ctx, func(tables []*model.Table, _, _ int) error {
		if typed, err := w.Preview((*formats.Table)(tables[0])); !typed || err != nil {
			return err
		}
		return query.ErrEnough
	})
}

// isPipe reports whether an input can be read only once.
func isPipe(name string) bool {
	info, err := os.Stat(name)
	return name == "-" || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}
