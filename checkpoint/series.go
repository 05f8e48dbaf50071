package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/dtio/dtio/internal/disk"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/ranks"
)

const (
	// tempSuffix ends the names that mmapio.Replace gives its files.
	tempSuffix = ".tmp"
	// longestName keeps those names from being shortened.
	longestName = 150
)

// A Series is the checkpoints of one run, numbered by step, in one directory.
// One program at a time may save to it. Each rank makes its own Series.
type Series struct {
	config
	dir, name  string
	file, temp *regexp.Regexp
	pending    *Pending
	passedOver map[string]bool // by base name
}

// NewSeries returns the series whose files in dir are named like
// "name-000200.nc", with ".zst" added if they are compressed. It touches no
// other files there, and creates dir when it first saves.
func NewSeries(dir, name string, opts ...Option) (*Series, error) {
	s := &Series{config: newConfig(opts), dir: filepath.Clean(dir), name: name, passedOver: map[string]bool{}}
	if s.comm == nil {
		return nil, nilComm(dir)
	}
	if s.keep < 1 {
		return nil, errkind.Errorf(ErrInvalid, "%s: a series must keep at least one checkpoint, not %d", dir, s.keep)
	}
	file := regexp.QuoteMeta(name) + `-([0-9]{6}|[1-9][0-9]{6,})\.nc(\.zst)?`
	var err error
	s.file, err = regexp.Compile("^" + file + "$")
	if err != nil || filepath.Base(name) != name || os.IsPathSeparator(name[0]) || len(name) > longestName {
		return nil, errkind.Errorf(ErrInvalid, "%s: %q cannot name a series: use a file name of 1 to %d bytes of UTF-8", dir, name, longestName)
	}
	s.temp = regexp.MustCompile(`^\.` + file + `\.[0-9A-Z.]+\` + tempSuffix + "$")
	return s, nil
}

// Path returns the path that a step is saved to.
func (s *Series) Path(step int64) string {
	path := filepath.Join(s.dir, fmt.Sprintf("%s-%06d.nc", s.name, step))
	if s.compress {
		path += ".zst"
	}
	return path
}

// Save is [Save] for one step, which may not be negative. First it calls Wait,
// and removes the temporary files that killed runs of the series have left.
//
// Once the new checkpoint is durable, Save removes the earlier ones beyond the
// number to keep. One that [Series.Latest] passed over does not count as kept.
// Later steps are left alone.
func (s *Series) Save(ctx context.Context, step int64, items []Item) error {
	cfg, err := s.next(ctx, step)
	if err != nil {
		return err
	}
	return save(ctx, s.Path(step), items, cfg)
}

// Start is Save in the background, as by [Start]. The next call of Wait, Save,
// Start, Latest or Load reports its failure.
func (s *Series) Start(ctx context.Context, step int64, items []Item) error {
	cfg, err := s.next(ctx, step)
	if err == nil {
		s.pending, err = start(ctx, s.Path(step), items, cfg)
	}
	return err
}

// Wait returns the result of the save in the background, if there is one.
func (s *Series) Wait() error {
	pending := s.pending
	s.pending = nil
	if pending == nil {
		return nil
	}
	return pending.Wait()
}

func (s *Series) next(ctx context.Context, step int64) (config, error) {
	cfg := s.config
	var dir string
	cfg.before = func() (err error) {
		err = s.prepare()
		if err == nil {
			dir, err = pinned(s.dir)
		}
		return err
	}
	cfg.after = func() error { return s.prune(dir, step) }
	err := s.Wait()
	if err != nil {
		return cfg, err
	}
	if step < 0 {
		err = errkind.Errorf(ErrInvalid, "%s: step %d is negative", s.dir, step)
	}
	return cfg, ranks.Agree(ctx, s.comm, err)
}

func (s *Series) prepare() error {
	if err := makeDir(s.dir); err != nil {
		return err
	}
	entries, err := os.ReadDir(s.dir)
	for _, entry := range entries {
		if s.temp.MatchString(entry.Name()) {
			os.Remove(filepath.Join(s.dir, entry.Name())) // one that stays is no reason to lose a checkpoint
		}
	}
	return err
}

// pinned returns a path that leads to dir even after the program, during a save
// in the background, has changed its working directory or a link.
func pinned(dir string) (string, error) {
	dir, err := disk.Absolute(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// makeDir is os.MkdirAll that also syncs the parent of each new directory, lest
// a loss of power take the checkpoints with it.
func makeDir(dir string) error {
	var parents []string
	for path := dir; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Stat(path); err == nil {
			break
		}
		parents = append(parents, filepath.Dir(path))
	}
	err := os.MkdirAll(dir, 0o777)
	for _, path := range parents {
		if parent, err := os.Open(path); err == nil {
			_ = parent.Sync() // not every system can
			parent.Close()
		}
	}
	return err
}

// A member is a file of a series.
type member struct {
	Name string
	Step int64
}

// list returns the newest first. Of a plain and a compressed file of one step,
// that is the kind which the series writes.
func (s *Series) list(dir string) (members []member, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if match := s.file.FindStringSubmatch(entry.Name()); match != nil && !entry.IsDir() {
			if step, err := strconv.ParseInt(match[1], 10, 64); err == nil {
				members = append(members, member{entry.Name(), step})
			}
		}
	}
	if s.compress {
		slices.Reverse(members)
	}
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(b.Step, a.Step) })
	return members, nil
}

func (s *Series) prune(dir string, step int64) error {
	saved := filepath.Base(s.Path(step))
	delete(s.passedOver, saved)
	members, err := s.list(dir)
	kept := map[int64]bool{step: true} // a step may have a plain and a compressed file
	for _, m := range members {
		switch {
		case m.Step > step || m.Name == saved:
		case m.Step < step && len(kept) < s.keep:
			if !s.passedOver[m.Name] {
				kept[m.Step] = true
			}
		default:
			if failure := os.Remove(filepath.Join(dir, m.Name)); !errors.Is(failure, fs.ErrNotExist) {
				err = cmp.Or(err, failure)
			}
		}
	}
	if err != nil {
		return fmt.Errorf("%s is saved, but older checkpoints stay: %w", s.Path(step), err)
	}
	return nil
}

// Found is the result of a search for the newest sound checkpoint.
type Found struct {
	Path string
	Step int64
	// PassedOver has an error for each newer file, newest first, that names it
	// and says what is wrong with it.
	PassedOver []error
}

// Latest calls Wait, and finds the newest checkpoint whose values all verify. If
// there is none, only PassedOver is set, and the error is [ErrNoCheckpoint]. But
// if a file may yet be sound, as when it cannot be read or has a newer format,
// the error is that file's: a run that started afresh would overwrite it.
func (s *Series) Latest(ctx context.Context) (found Found, err error) {
	members, err := s.members(ctx)
	if err != nil {
		return found, err
	}
	return s.newestSound(ctx, members)
}

// members is collective. It calls Wait, and lists the files as rank 0 sees them.
func (s *Series) members(ctx context.Context) (members []member, err error) {
	if err := s.Wait(); err != nil {
		return nil, err
	}
	if s.comm.Rank() == 0 {
		members, err = s.list(s.dir)
	}
	return decide(ctx, s.comm, members, err, func(all [][]member) ([][]member, error) { return all[:1], nil })
}

func (s *Series) newestSound(ctx context.Context, members []member) (found Found, err error) {
	for _, m := range members {
		path := filepath.Join(s.dir, m.Name)
		flaw := verifyValues(ctx, path, s.comm)
		// A cancellation or a lost rank says nothing about the file.
		if err := ranks.Agree(ctx, s.comm, nil); err != nil {
			return found, err
		}
		s.passedOver[m.Name] = flaw != nil
		if flaw == nil {
			found.Path, found.Step = path, m.Step
			return found, nil
		}
		found.PassedOver = append(found.PassedOver, flaw)
	}
	return found, s.lacksCheckpoint(found.PassedOver)
}

func (s *Series) lacksCheckpoint(flaws []error) error {
	for _, flaw := range flaws {
		if !errors.Is(flaw, ErrDamaged) && !errors.Is(flaw, ErrNotCheckpoint) {
			return fmt.Errorf("%w; no checkpoint of %q can be loaded, so to start afresh move this one away", flaw, s.name)
		}
	}
	if len(flaws) > 0 {
		return fmt.Errorf("%s: %w of %q, and the newest of %d fails: %s", s.dir, ErrNoCheckpoint, s.name, len(flaws), flaws[0].Error())
	}
	return fmt.Errorf("%s: %w of %q", s.dir, ErrNoCheckpoint, s.name)
}
