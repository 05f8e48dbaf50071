package convert

import (
	"os"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/arrowio"
	"github.com/dtio/dtio/internal/model"
)

// settleTypes looks into the later inputs for the types that the first table lacks.
func (j Job) settleTypes(w *arrowio.Writer, first *model.Table) error {
	typed := false
	preview := func(t *model.Table) (err error) {
		typed, err = w.Preview((*formats.Table)(t))
		return err
	}
	err := preview(first)
	for _, name := range j.Inputs[1:] {
		if err == nil && !typed && !isPipe(name) {
			err = j.WithTable(name, preview)
		}
	}
	return err
}

// isPipe reports whether an input can be read only once.
func isPipe(name string) bool {
	info, err := os.Stat(name)
	return name == "-" || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}
