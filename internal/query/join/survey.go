package join

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unique"

	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/parallel"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// A survey is what is kept of an input while it is closed.
type survey struct {
	name   string
	empty  error // why the selection takes nothing from it, or nil
	length int64 // along the joined dimension
	forms  []form
	// The coordinates along the joined dimension, as the selection has them and as stored.
	coordinates, stored *value.Values
}

// A form is what a join needs to know of one part of one input.
type form struct {
	table  int
	key    string
	linked bool

	typ, storedType *value.Type
	units           string
	// coding tells apart the ways to decode stored numbers. It is "" for other values.
	coding unique.Handle[string]
	// shape has the dimensions other than the joined one, with their chosen lengths.
	shape unique.Handle[string]
	// digest tells apart the values of a part that does not lie along the joined dimension.
	digest [16]byte
	// chunks cuts the positions along the joined dimension. It is zero without chunks.
	chunks grid.Cuts
}

// formOf returns the form of a part in this input, or nil.
func (s *survey) formOf(table int, key string, guess int) *form {
	is := func(f form) bool { return f.table == table && f.key == key }
	if guess < len(s.forms) && is(s.forms[guess]) { // like files list their parts alike
		return &s.forms[guess]
	}
	if at := slices.IndexFunc(s.forms, is); at >= 0 {
		return &s.forms[at]
	}
	return nil
}

// maxNotes are passed on from the inputs, which mostly say the same.
const maxNotes = 20

func (j *joining) surveyAll(ctx context.Context) error {
	j.surveys = make([]survey, len(j.inputs.Names))
	var (
		merging sync.Mutex
		latest  []form
	)
	err := parallel.Wait(ctx, len(j.surveys), j.inputs.AtOnce(), func(input int) error {
		notes, err := j.survey(ctx, input)
		merging.Lock()
		defer merging.Unlock()
		s := &j.surveys[input]
		if reflect.DeepEqual(s.forms, latest) { // like files share the memory
			s.forms = latest
		}
		latest = s.forms
		for _, note := range notes {
			// Times that stay numbers are all counted as in the first input, which says so itself.
			isOfUnits := strings.HasSuffix(note, cf.TextGivesDates)
			if len(j.notes) < maxNotes && !isOfUnits && !slices.Contains(j.notes, note) {
				j.notes = append(j.notes, note)
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	j.starts = []int64{0}
	for i, s := range j.surveys {
		j.starts = append(j.starts, j.starts[i]+s.length)
	}
	if !slices.ContainsFunc(j.surveys, func(s survey) bool { return s.empty == nil }) {
		return j.surveys[0].empty
	}
	return nil
}

func (j *joining) survey(ctx context.Context, input int) (notes []string, err error) {
	s := &j.surveys[input]
	o, err := j.pool.acquire(ctx, input)
	if err != nil {
		return nil, err
	}
	defer j.pool.release(o)
	s.name = o.dataset.Header().Name
	err = o.choose(ctx, j.request)
	if errors.Is(err, errkind.ErrEmpty) {
		s.empty = err
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if s.length, err = j.lengthIn(o); err != nil {
		return nil, err
	}
	for i, t := range o.tables {
		notes = append(notes, t.Notes()...)
		if j.along.isNew || j.along.axisOf(t) >= 0 {
			err = errors.Join(err, t.Check(), j.describeParts(ctx, s, i, o.parts[i]))
		}
	}
	return notes, o.dataset.Outcome(err)
}

func (j *joining) lengthIn(o *opened) (int64, error) {
	for _, t := range o.tables {
		at := j.along.axisOf(t)
		if at >= 0 && j.along.isNew {
			return 0, mismatch("%s has a dimension %q, which the first input lacks", o.dataset.Header().Name, j.along.name)
		} else if at >= 0 {
			axes, _ := t.Axes()
			return axes[at].Indices.N, nil
		}
	}
	if j.along.isNew {
		return 1, nil
	}
	return 0, mismatch("%s has no dimension %q to be joined along", o.dataset.Header().Name, j.along.name)
}

func mismatch(format string, args ...any) error {
	return errkind.Errorf(errkind.ErrMismatch, format, args...)
}

func (j *joining) describeParts(ctx context.Context, s *survey, table int, parts []model.Part) (err error) {
	for _, p := range parts {
		f := j.describe(table, p)
		switch {
		case p.Key == j.along.key && s.coordinates == nil:
			s.coordinates, s.stored = new(value.Values), new(value.Values)
			err = errors.Join(p.Array.ReadBox(ctx, s.coordinates, nil), p.Array.Raw().ReadBox(ctx, s.stored, nil))
		case j.along.positionIn(p.Array) < 0 && j.isCompared(p):
			f.digest, err = digest(ctx, p.Array)
		}
		if err != nil {
			return err
		}
		s.forms = append(s.forms, f)
	}
	return nil
}

// isCompared reports whether a part that lacks the joined dimension gains it only if it
// differs between the inputs. Values always do. What attributes name is the same in all
// the files of a series, but not where each file is one index of a new dimension.
func (j *joining) isCompared(p model.Part) bool {
	return !p.IsValue() && (!p.Linked || j.along.isNew)
}

func (j *joining) describe(table int, p model.Part) form {
	a := p.Array
	f := form{table: table, key: p.Key, linked: p.Linked, typ: a.Type(), storedType: a.Raw().Type(), units: a.Units()}
	coding := ""
	if a.Variable().Kind == value.Number {
		coding = fmt.Sprint(f.storedType.Number, a.Decoded().Coding().Fingerprint())
	}
	dims, region := a.Extent()
	along := j.along.positionIn(a)
	var shape []string
	for i, d := range dims {
		if i == along {
			shape = append(shape, display.Name(d.Name))
		} else {
			shape = append(shape, fmt.Sprintf("%s=%d", display.Name(d.Name), region[i].N))
		}
	}
	f.coding, f.shape = unique.Make(coding), unique.Make(fmt.Sprint(shape))
	if chunks := a.Chunks(); chunks != nil {
		f.chunks = grid.Cuts{Len: 1}
		if along >= 0 && region[along].N > 0 {
			f.chunks = region[along:along+1].Tile(chunks[along:along+1], 1).Cuts[0]
		}
	}
	return f
}

// digest is the same for equal values, whatever types hold them.
func digest(ctx context.Context, a *model.Array) (sum [16]byte, err error) {
	hash, t := sha256.New(), a.Type()
	var numbers []float64
	fmt.Fprint(hash, t.TimeAxis())
	err = a.Scan(ctx, func(_ int64, v *value.Values) {
		if t.Kind == value.Number && value.IsReal(t.Number) {
			numbers = v.Float64s(t, numbers)
			hash.Write(rawbytes.Of(numbers))
			return
		}
		for ; len(v.Children) > 0; v = &v.Children[0] {
			hash.Write(rawbytes.Of(v.Offsets))
		}
		hash.Write(rawbytes.Of(v.Offsets))
		hash.Write(v.Data)
	})
	copy(sum[:], hash.Sum(nil))
	return sum, err
}

// checkAlike refuses inputs that have columns which the first of them lacks.
func (j *joining) checkAlike(used []int) error {
	first := &j.surveys[used[0]]
	for _, input := range used[1:] {
		s := &j.surveys[input]
		for i, f := range s.forms {
			if !f.linked && first.formOf(f.table, f.key, i) == nil {
				return mismatch("%s does not match %s: it has an extra column %q", s.name, first.name, model.PartName(f.key))
			}
		}
	}
	return nil
}
