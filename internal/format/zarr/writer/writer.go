// Package writer writes tables as a Zarr store of version 2 or 3, in the form
// that xarray reads.
package writer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dtio/dtio/internal/format/gridded"
	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage/rechunk"
	"github.com/dtio/dtio/internal/value"
)

// A Folder receives the objects of a store, from many goroutines at once.
type Folder interface {
	Put(key string, data []byte) error
	PutAt(key string, data []byte, offset int64) error
}

// A task is one array, and the job that fills it.
type task struct {
	*array
	job rechunk.Job
}

// Write writes tables of one dataset into an empty folder. It keeps to that
// dataset's limits on memory and on temporary files.
func Write(ctx context.Context, folder Folder, o Options, tables ...*model.Table) (err error) {
	if err := o.Check(); err != nil {
		return err
	}
	plan, err := gridded.NewPlan(ctx, gridded.Format{Name: "Zarr", SafeName: safeName, Rich: true}, tables...)
	if err != nil {
		return err
	}
	dataset := tables[0].Dataset()
	if err := o.checkNames(plan); err != nil {
		return fmt.Errorf("%s: %w", dataset.Header().Name, err)
	}
	rechunker := &rechunk.Rechunker{Memory: budgetFor(plan, dataset.Resources()), SpoolLimit: dataset.Resources().SpoolRoom()}
	defer func() { err = errors.Join(err, rechunker.Close()) }()

	// Every array is planned before any is read, so that a refusal comes at once.
	tasks := make([]*task, len(plan.Vars))
	for i, v := range plan.Vars {
		tasks[i], err = newTask(v, folder, o, rechunker)
		if err != nil {
			return fmt.Errorf("%s: variable %q: %w", dataset.Header().Name, v.Name, err)
		}
	}
	if err := writeMetadata(folder, o.version(), plan.Attrs, tasks); err != nil {
		return err
	}
	shareProgress(tasks, o.Progress)
	if o.Budget != nil {
		o.Budget(rechunker.Memory)
	}
	for _, t := range tasks {
		if err := rechunker.Run(ctx, t.job); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func newTask(v *gridded.Var, folder Folder, o Options, rechunker *rechunk.Rechunker) (*task, error) {
	a, err := newArray(v, o)
	if err != nil {
		return nil, err
	}
	from := newSource(v, a.typ.Size, rechunker.Memory)
	// Where the input's chunks leave next to no room, a refusal is better than tiny chunks.
	most := max(rechunk.LargestChunk(rechunker.Memory, from.chunkBytes), rechunker.Memory/32)
	if err := a.chooseShapes(o, from, most); err != nil {
		return nil, err
	}
	to := &sink{array: a, folder: folder, shards: map[string]*openShard{}}
	t := &task{array: a, job: rechunk.Job{
		Shape: a.shape, Size: a.typ.Size,
		From: from.cuts(), FromBytes: from.chunkBytes, Read: from.read,
		To: a.chunk, Padding: a.fill, Write: to.write,
	}}
	if a.fill == nil {
		t.job.Padding = make([]byte, a.typ.Size)
	}
	decodes, err := rechunker.Check(t.job)
	if decodes > 2 {
		v.Array.Dataset().Resources().Note(fmt.Sprintf("variable %q does not fit in the temporary file, so each of its chunks "+
			"is decoded about %.0f times; --spool-limit or --memory makes that fewer", v.Name, decodes))
	}
	return t, err
}

// shareProgress gives each task its share of the whole, by its bytes.
func shareProgress(tasks []*task, progress func(fraction float64)) {
	if progress == nil {
		return
	}
	var total float64
	for _, t := range tasks {
		before, own := total, float64(product(t.typ.Size, t.shape))
		total += own
		t.job.Progress = func(fraction float64) { progress(min((before+fraction*own)/total, 1)) }
	}
}

// writeMetadata writes the documents of the root and of each array, and the
// consolidated copy by which a store without listings is read.
func writeMetadata(folder Folder, version int, attrs value.Attrs, tasks []*task) error {
	var files, byName object
	var defaulted []string
	for _, t := range tasks {
		if t.defaultFill != nil {
			defaulted = append(defaulted, t.name)
		}
		for _, document := range t.documents() {
			files = append(files, member{t.name + "/" + document.name, document.value})
			byName = append(byName, member{t.name, document.value})
		}
	}
	rootAttrs := jsonAttrs(attrs.Without(meta.DefaultFillAttr))
	if defaulted != nil {
		rootAttrs = append(rootAttrs, member{meta.DefaultFillAttr, defaulted})
	}
	if version == 2 {
		files = slices.Concat(object{{meta.GroupV2, object{{"zarr_format", 2}}}, {meta.AttrsV2, rootAttrs}}, files)
		files = append(files, member{meta.ConsolidatedV2, object{{"zarr_consolidated_format", 1}, {"metadata", slices.Clone(files)}}})
	} else {
		files = append(files, member{meta.NodeV3, object{
			{"zarr_format", 3}, {"node_type", "group"}, {"attributes", rootAttrs},
			{"consolidated_metadata", object{{"kind", "inline"}, {"must_understand", false}, {"metadata", byName}}},
		}})
	}
	for _, file := range files {
		text, err := marshal(file.value, "  ")
		if err != nil {
			return err
		}
		if err := folder.Put(file.name, asciiOnly(text)); err != nil {
			return err
		}
	}
	return nil
}
