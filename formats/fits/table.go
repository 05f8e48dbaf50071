package fits

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/lazyregexp"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// A columnReader describes the column with a number, given where the one before
// it ends in a row. It returns the end of this one.
type columnReader func(c *model.Variable, number string, previous int64) (end int64, err error)

// table describes what binary and ASCII tables have in common.
func (u *hdu) table(v *model.Variable, describe columnReader) error {
	count, err := u.columnCount()
	if err != nil {
		return err
	}
	width, rows := u.axes[0], u.axes[1]
	cards := u.cardsByColumn(count)
	columns := make([]*model.Variable, count)
	end := int64(0)
	for i := range columns {
		number := strconv.Itoa(i + 1)
		columns[i] = &model.Variable{Name: u.text("TTYPE" + number), Unit: u.text("TUNIT" + number), Attrs: attrs(cards[i+1]), Rep: v.Rep}
		end, err = describe(columns[i], number, end)
		if err != nil {
			return errkind.Errorf(errkind.ErrMalformed, "column %s: %w", number, err)
		}
		if end > width || end < 0 {
			return errkind.Errorf(errkind.ErrMalformed, "column %s (TFORM %q) does not fit in a row of NAXIS1 = %d bytes", number, u.text("TFORM"+number), width)
		}
	}
	// Spare bytes harm nothing, unless a TFORM is too narrow and shifts the columns after it.
	if end < width && !strings.EqualFold(u.text("XTENSION"), "TABLE") {
		v.Notes = []string{fmt.Sprintf("the table's columns take %d bytes, but NAXIS1 is %d: a TFORM may be wrong", end, width)}
	}
	nameColumns(columns)
	v.Kind, v.Type, v.Width, v.Fields = value.Struct, nil, width, columns
	v.Dims, v.Attrs = []model.Dim{{Name: "row", Len: rows}}, attrs(cards[0])
	v.World = eventWorld(columns)
	return nil
}

// columnCount checks that the HDU has the shape of a table, and returns TFIELDS.
func (u *hdu) columnCount() (int, error) {
	if len(u.axes) != 2 || u.bitpix != 8 {
		return 0, errkind.Errorf(errkind.ErrMalformed, "a table has NAXIS = 2 and BITPIX = 8, not %d and %d", len(u.axes), u.bitpix)
	}
	return u.upTo999("TFIELDS")
}

// columnKeyword matches the keywords of a column, from the standard and from
// common conventions. Others that end in a number, as TEMP1, are the table's.
var columnKeyword = lazyregexp.New(
	`^(TTYPE|TFORM|TBCOL|TUNIT|TSCAL|TZERO|TNULL|TDISP|TDIM|T[DL]M(?:IN|AX)|TCOMM|TUCD|TUTYP|TDBIN|TC(?:TYP|UNI|RVL|RPX|DLT|ROT)|TRPOS)([1-9]\d{0,2})$`)

// cardsByColumn returns the table's own cards, and then those of each column
// with its number taken off their keywords.
func (h *header) cardsByColumn(columns int) [][]card {
	cards := make([][]card, columns+1)
	for _, c := range h.cards {
		owner := 0
		if match := columnKeyword.FindStringSubmatch(c.key); match != nil {
			if n, _ := strconv.Atoi(match[2]); n <= columns {
				owner, c.key = n, match[1]
			}
		}
		cards[owner] = append(cards[owner], c)
	}
	return cards
}

// nameColumns gives every column a name of its own, which the standard does not ask for.
func nameColumns(columns []*model.Variable) {
	owners := map[string]*model.Variable{}
	for _, c := range slices.Backward(columns) {
		owners[c.Name] = c
	}
	for i, c := range columns {
		if c.Name == "" {
			c.Name = fmt.Sprintf("col%d", i+1)
		}
		for owners[c.Name] != nil && owners[c.Name] != c {
			c.Name = fmt.Sprintf("%s_%d", c.Name, i+1)
		}
		owners[c.Name] = c
	}
}
