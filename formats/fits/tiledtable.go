package fits

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats/fits/internal/tile"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/lazyregexp"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// compressedTable describes the table that the HDU holds (FITS 4.0, section 10.3).
// Each column has tiles of its own, so the others are never read for it.
func (u *hdu) compressedTable(v *model.Variable) error {
	tiles, cells, tilesErr := u.tileTable()
	width, widthErr := u.count("ZNAXIS1")
	rows, rowsErr := u.count("ZNAXIS2")
	tileLen, tileLenErr := u.count("ZTILELEN")
	heapSize, heapErr := u.countOr("ZPCOUNT", 0)
	if err := cmp.Or(tilesErr, widthErr, rowsErr, tileLenErr, heapErr); err != nil {
		return err
	}
	if rows > 0 && (tileLen == 0 || (rows-1)/tileLen+1 != tiles.Rows) {
		return errkind.Errorf(errkind.ErrMalformed, "it has %d tiles, which do not hold ZNAXIS2 = %d rows at ZTILELEN = %d each", tiles.Rows, rows, tileLen)
	}
	table := &hdu{header: u.tableHeader(), bitpix: 8, axes: []int64{width, rows}}
	source := v.Source
	err := table.table(v, func(c *model.Variable, number string, previous int64) (int64, error) {
		form, err := parseTForm(u.text("ZFORM" + number))
		if err != nil {
			return 0, fmt.Errorf("its ZFORM %w", err)
		}
		table.describeCell(c, form, number)
		i, _ := strconv.Atoi(number)
		switch {
		case c.Refusal != nil:
		case form.width == 0 || c.ElemSize() == 0:
			c.Source = source // of which it takes no bytes
		default:
			c.HeapSize = heapSize
			column := &tile.Column{Table: tiles, Cell: cells[i-1], Len: rows, TileLen: max(min(tileLen, rows), 1)}
			c.Refusal = u.tileColumn(c, column, form, number)
		}
		return previous + form.width, nil //nolint:nilerr // a column that is refused leaves the others readable
	})
	v.Source, v.Offset = nil, 0
	return err
}

// tileColumn gives a column its storage.
func (u *hdu) tileColumn(c *model.Variable, column *tile.Column, form tform, number string) error {
	name := tile.ShuffledGzip // as CFITSIO takes it without a ZCTYPn
	if u.text("ZCTYP"+number) != "" {
		var err error
		name, err = u.codecName("ZCTYP"+number, tile.Rice, tile.Gzip, tile.ShuffledGzip, tile.Uncompressed)
		if err != nil {
			return err
		}
	}
	column.Codec, column.Width, column.Values = tile.Codec{Name: name}, form.width, tile.Cell{Code: form.code, List: form.list}
	column.Unit = cmp.Or(numberTypes[form.code], datatype.Uint8)
	if c.Kind == value.List {
		c.Heap, c.Width = column, tile.DescriptorSize
	}
	var shape []int64
	for _, d := range c.Dims {
		shape = append(shape, d.Len)
	}
	chunked, err := column.Storage(shape, c.ElemSize())
	if err != nil {
		return err
	}
	c.Storage, c.Rep, c.Filters = chunked, column.Rep(), []string{name}
	return nil
}

// tableTileKeyword matches the keywords of a compressed table that describe its tiles.
var tableTileKeyword = lazyregexp.New(`^(THEAP|CHECKSUM|DATASUM|Z(TABLE|TILELEN|NAXIS[12]|PCOUNT|THEAP|HECKSUM|DATASUM|(FORM|CTYP)\d+))$`)

// replacedKeyword matches those whose earlier value is kept under a Z.
var replacedKeyword = lazyregexp.New(`^(?:(NAXIS[12]|PCOUNT)|T(FORM\d+))$`)

// tableHeader returns the header that the table had before it was compressed.
func (u *hdu) tableHeader() *header {
	var cards []card
	for _, c := range u.cards {
		if match := replacedKeyword.FindStringSubmatch(c.key); match != nil && !c.commentary {
			c.value = u.values["Z"+match[1]+match[2]]
		}
		if !tableTileKeyword.MatchString(c.key) {
			cards = append(cards, c)
		}
	}
	cards = append(cards, u.renamed("ZTHEAP", "THEAP")...)
	cards = append(cards, u.renamed("ZHECKSUM", "CHECKSUM")...)
	return headerOf(append(cards, u.renamed("ZDATASUM", "DATASUM")...))
}
