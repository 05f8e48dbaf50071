package convert

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/model"
)

// mostParts keeps the parts' names equally long, so that they sort in order.
const mostParts = 100_000

// A Part is one of Count about equal shares of a table's rows. The zero Part is
// the whole table.
type Part struct{ Index, Count int }

// ParsePart reads "I/N", or for "auto" asks the environment.
func ParsePart(text string, getenv func(string) string) (Part, error) {
	if strings.EqualFold(strings.TrimSpace(text), "auto") {
		return launchedPart(getenv)
	}
	index, count, _ := strings.Cut(text, "/")
	part, err := newPart(index, count)
	if err != nil {
		return part, fmt.Errorf("--part %q: %w", text, err)
	}
	return part, nil
}

func newPart(index, count string) (Part, error) {
	i, indexErr := strconv.Atoi(strings.TrimSpace(index))
	n, countErr := strconv.Atoi(strings.TrimSpace(count))
	switch {
	case indexErr != nil || countErr != nil:
		return Part{}, errors.New("expected a part's number and the number of parts, such as 0/4")
	case n < 1 || n > mostParts:
		return Part{}, fmt.Errorf("there must be from 1 to %d parts", mostParts)
	case i < 0 || i >= n:
		return Part{}, fmt.Errorf("the parts are numbered from 0 to %d", n-1)
	}
	return Part{i, n}, nil
}

// launchers lists the variables that give a process its rank, and the number of
// ranks. Slurm comes last, because mpiexec passes on those of the job that it runs in.
var launchers = []struct{ rank, size string }{
	{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
	{"PMI_RANK", "PMI_SIZE"},
	{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
	{"SLURM_PROCID", "SLURM_NTASKS"},
}

func launchedPart(getenv func(string) string) (Part, error) {
	for _, l := range launchers {
		rank, size := getenv(l.rank), getenv(l.size)
		if rank == "" || size == "" {
			continue
		}
		part, err := newPart(rank, size)
		if err != nil {
			return part, fmt.Errorf("--part auto: %s is %q and %s is %q: %w", l.rank, rank, l.size, size, err)
		}
		// A batch script is task 0 of the job's number of tasks, but it runs only once.
		if l.size == "SLURM_NTASKS" && part.Count > 1 && getenv("SLURM_JOB_ID") != "" && getenv("SLURM_STEP_ID") == "" {
			return part, fmt.Errorf("--part auto: a batch script would write only the first of %d parts: start dtio with srun", part.Count)
		}
		return part, nil
	}
	return Part{}, errors.New("--part auto needs a launcher: start dtio with srun or mpiexec, or give the part as in --part 0/4")
}

// rowsOf returns the part's rows among so many, from first to before end.
func (p Part) rowsOf(total int64) (first, end int64) {
	if p.Count == 0 {
		return 0, total
	}
	edge := func(index int) int64 {
		high, low := bits.Mul64(uint64(total), uint64(index))
		row, _ := bits.Div64(high, low, uint64(p.Count))
		return int64(row)
	}
	return edge(p.Index), edge(p.Index + 1)
}

// A share is the rows that a job takes from one input.
type share struct {
	first, n int64
	of       int64 // all the input's rows
	selected bool  // the selection is not empty in the input
}

// shares cuts the job's part out of the rows of several inputs. It opens each input
// to count them, and returns nil if there is only one table or no part.
func (j Job) shares(ctx context.Context) ([]share, error) {
	if j.Part.Count == 0 || len(j.Walk.Inputs.Names) == 1 || j.Walk.Joins() {
		return nil, nil
	}
	names := j.Walk.Inputs.Names
	if at := slices.IndexFunc(names, isPipe); at >= 0 {
		return nil, fmt.Errorf("%s: --part reads each of several inputs twice, which a pipe does not allow: save it to a file first", names[at])
	}
	shares := make([]share, len(names))
	var total int64
	j.Walk.Idle = true
	err := j.Walk.InTurn(ctx, func(tables []*model.Table, input, _ int) error {
		shares[input] = share{of: tables[0].Rows(), selected: true}
		total += shares[input].of
		if total < 0 {
			return fmt.Errorf("%s: the inputs have too many rows to count", tables[0].Dataset().Header().Name)
		}
		return nil
	})
	if err != nil || !slices.ContainsFunc(shares, func(s share) bool { return s.selected }) {
		return nil, err
	}
	first, end := j.Part.rowsOf(total)
	for i := range shares {
		s := &shares[i]
		s.first = min(max(first, 0), s.of)
		s.n = min(max(end, 0), s.of) - s.first
		first, end = first-s.of, end-s.of
	}
	return shares, nil
}

// rowsOf returns the rows that the job takes from the table of one input.
func (j Job) rowsOf(t *model.Table, shares []share, input int) (first, n int64, err error) {
	if shares == nil {
		first, end := j.Part.rowsOf(t.Rows())
		return first, end - first, nil
	}
	s := shares[input]
	if s.of != t.Rows() {
		return 0, 0, fmt.Errorf("%s: it had %d rows, and now has %d: the file changed during the conversion", t.Dataset().Header().Name, s.of, t.Rows())
	}
	return s.first, s.n, nil
}
