package main

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/cli/convert"
	"github.com/dtio/dtio/internal/cli/output"
	"github.com/dtio/dtio/internal/format/zarr/writer"
	"github.com/dtio/dtio/internal/model"
)

// zarrFlags say how a Zarr store is laid out.
type zarrFlags struct {
	Chunks      lengthsFlag `group:"Zarr output" placeholder:"DIM=N,..." help:"The lengths of a chunk. A dimension with -1, or one that is left out, is whole (default: the input's chunks, else a few MB)."`
	Shards      lengthsFlag `group:"Zarr output" placeholder:"DIM=N,..." help:"The lengths of a file of many chunks, likewise (default: only for over 4,096 chunks)."`
	ZarrVersion *int        `group:"Zarr output" placeholder:"2|3" enum:"2,3" values:"2,3" help:"The format's version: 3 (default), or 2 for older readers."`
}

// zarrFlag returns the name of one of the flags that is given, or "".
func (f *zarrFlags) zarrFlag() string {
	switch {
	case f.Chunks != nil:
		return "--chunks"
	case f.Shards != nil:
		return "--shards"
	case f.ZarrVersion != nil:
		return "--zarr-version"
	}
	return ""
}

// writeStore carries out a job whose output is a Zarr store.
func (cmd *convertCommand) writeStore(ctx context.Context, job convert.Job, target output.Target) error {
	options := writer.Options{Chunks: cmd.Chunks, Shards: cmd.Shards, Compression: job.Format.Compression, Progress: job.Progress}
	options.Budget = limitGarbage
	if cmd.ZarrVersion != nil {
		options.Version = *cmd.ZarrVersion
	}
	if err := cmp.Or(options.Check(), target.CheckFolder()); err != nil {
		return err
	}
	draft, err := writer.NewDraft(ctx, target.Name, target.Force)
	if err != nil {
		return err
	}
	defer draft.Close()
	err = job.WithArrays(ctx, func(tables []*model.Table) error { return writer.Write(ctx, draft, options, tables...) })
	if err != nil {
		return err
	}
	return draft.Commit()
}

// A lengthsFlag gives lengths by the names of dimensions. It may be repeated.
type lengthsFlag map[string]int64

func (f *lengthsFlag) UnmarshalText(text []byte) error {
	if *f == nil {
		*f = lengthsFlag{}
	}
	for term := range strings.SplitSeq(string(text), ",") {
		name, length, _ := strings.Cut(term, "=")
		name = strings.TrimSpace(name)
		n, err := strconv.ParseInt(strings.TrimSpace(length), 10, 64)
		if err != nil || name == "" {
			return fmt.Errorf("expected lengths by name, such as time=-1,lat=32, but got %q", text)
		}
		if _, repeated := (*f)[name]; repeated {
			return fmt.Errorf("the dimension %q is given twice", name)
		}
		(*f)[name] = n
	}
	return nil
}
