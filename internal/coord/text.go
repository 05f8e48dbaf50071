package coord

import (
	"bytes"
	"context"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/value"
)

// chooseByText takes the first string that equals the text, blanks aside.
func chooseByText(ctx context.Context, c Coordinate, text string) (Pick, error) {
	var (
		p       Pick
		matches int64
		seen    []string
	)
	err := c.Scan(ctx, func(first int64, v *value.Values) {
		for i := range v.Len {
			label := bytes.TrimSpace(v.Bytes(i))
			if string(label) == text {
				if matches == 0 {
					p = single(first + int64(i))
				}
				matches++
			} else if len(seen) < display.MaxListed {
				seen = append(seen, string(label))
			}
		}
	})
	if err == nil && matches == 0 {
		err = errkind.Errorf(errkind.ErrEmpty, "%s: none of its %d values is %q; they start with %s", display.Name(c.Name), c.Len, text, display.Names(seen))
	}
	p.Note = noteOnValue("", matches)
	return p, err
}
