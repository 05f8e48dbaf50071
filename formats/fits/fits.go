// Package fits reads and writes FITS files, the format of astronomy.
//
// A file is a series of HDUs, each a header and an image or a table. [Open]
// gives a dataset with one array for each. An HDU answers to its index ("1"),
// its name ("SCI": the first so named) and its name and version ("SCI,2"), in
// any case. Its cards are its attributes. An image has the reverse of the
// header's axis order, as in numpy: NAXIS1 is its last dimension.
//
// A tile-compressed HDU appears as the image or table that it holds, and only the
// wanted tiles are decoded. Random groups are listed, and refused when read.
// Most programs call dtio.Open, which recognises FITS files, and need this
// package only to [Write] or to [Verify].
package fits

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

const (
	maxHeaderBytes    = 16 << 20
	maxAllHeaderBytes = 128 << 20
	maxAxes           = 999 // the standard's limit, also on columns
)

// Open reads the headers of a FITS file of the given size. The name appears in
// messages. The caller keeps r open while the dataset is in use. If the file is
// damaged after its first header, the HDUs before the damage can be read.
func Open(ctx context.Context, name string, r io.ReaderAt, size int64) (*formats.Dataset, error) {
	w, err := newWalker(name, r, size)
	if err != nil {
		return nil, err
	}
	var vars []*model.Variable
	var labels []label
	source := storage.NewSource(r, size)
	damage := w.walk(ctx, func(u *hdu) {
		v := u.variable(source)
		model.RefuseSizeless(v, size)
		vars, labels = append(vars, v), append(labels, u.label())
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if len(vars) == 0 {
		return nil, fmt.Errorf("%s: %w", name, damage)
	}
	h := model.Header{Name: name, Format: "fits", Vars: vars, FoldCase: true, Notes: w.notes}
	if damage != nil {
		h.Notes = append(h.Notes, damage.Error())
		damage = fmt.Errorf("%s: %w", name, damage)
	}
	nameHDUs(vars, labels)
	// An HDU that is not found may have been lost with the rest of the file.
	h.Lookup = func(string) (*model.Variable, error) { return nil, damage }
	h.Default = func() (*model.Variable, error) {
		i := slices.IndexFunc(vars, hasData)
		if i < 0 && damage != nil {
			return nil, damage
		}
		return vars[max(i, 0)], nil
	}
	return (*formats.Dataset)(model.NewDataset(h)), nil
}

// hasData is false for an image without pixels, which stands before extensions
// only for its header. A table without rows is an answer, though an empty one.
func hasData(v *model.Variable) bool {
	return v.Kind == value.Struct || !slices.Contains(v.Dims, model.Dim{})
}

// label is an HDU's EXTNAME and EXTVER.
type label struct {
	name    string
	version int64
}

func (l label) String() string { return fmt.Sprintf("%s,%d", l.name, l.version) }

// nameHDUs names each HDU by the shortest word that selects it and no other.
func nameHDUs(vars []*model.Variable, labels []label) {
	uses := map[string]int{}
	for i, l := range labels {
		uses[strconv.Itoa(i)]++
		uses[strings.ToUpper(l.name)]++
		uses[strings.ToUpper(l.String())]++
	}
	for i, v := range vars {
		l := labels[i]
		v.Name, v.Aliases = fmt.Sprintf("HDU%d", i), []string{strconv.Itoa(i)}
		if i == 0 && l.name != "PRIMARY" {
			v.Aliases = append(v.Aliases, "PRIMARY")
		}
		if l.name == "" {
			continue
		}
		words := []string{l.String(), l.name}
		// Detectors are often named by number; an index still means the index.
		if n, err := strconv.Atoi(l.name); err == nil && n >= 0 && n < len(vars) && l.name == strconv.Itoa(n) {
			words = words[:1]
		}
		for _, word := range words {
			if uses[strings.ToUpper(word)] == 1 {
				v.Name = word
			}
		}
		v.Aliases = append(v.Aliases, slices.DeleteFunc(words, func(word string) bool { return word == v.Name })...)
	}
}
