package fits

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats/fits/internal/tile"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/lazyregexp"
	"github.com/dtio/dtio/internal/model"
)

// maxTileRow is the most bytes in a row of the table that holds tiles. A
// compressed table of 999 columns has 15,984.
const maxTileRow = 16 << 10

// tileTable returns the table that holds an HDU's tiles, and its columns.
func (u *hdu) tileTable() (t tile.Table, cells []tile.Cell, err error) {
	count, err := u.columnCount()
	if err != nil {
		return t, nil, err
	}
	t = tile.Table{File: u.file, Start: u.start, RowSize: u.axes[0], Rows: u.axes[1]}
	if t.RowSize > maxTileRow {
		return t, nil, errkind.Errorf(errkind.ErrUnsupported, "its table of tiles has rows of %d bytes, more than the limit of %d", t.RowSize, maxTileRow)
	}
	if rows := t.Rows * t.RowSize; rows > 0 && rows > u.fileSize-u.start {
		return t, nil, errkind.Errorf(errkind.ErrTruncated, "the file ends at byte %d, before the first of its tiles: it is truncated", u.fileSize)
	}
	t.Heap, t.HeapSize, err = u.heap()
	if err != nil {
		return t, nil, err
	}
	cells = make([]tile.Cell, count)
	for i, end := 0, int64(0); i < count; i++ {
		text := u.text("TFORM" + strconv.Itoa(i+1))
		form, err := parseTForm(text)
		if err != nil || form.width > t.RowSize-end {
			return t, nil, errkind.Errorf(errkind.ErrMalformed, "column %d of its table of tiles has the TFORM %q, which does not fit in a row of %d bytes", i+1, text, t.RowSize)
		}
		if form.repeat > 0 {
			cells[i] = tile.Cell{Offset: end, Code: form.code, List: form.list}
		}
		end += form.width
	}
	return t, cells, nil
}

// compressedImage describes the image that the HDU holds (FITS 4.0, section 10.1).
func (u *hdu) compressedImage(v *model.Variable) error {
	bitpix, axes, err := u.pixels("ZBITPIX", "ZNAXIS")
	if err != nil {
		return err
	}
	v.Type, v.Rep = pixelTypes[bitpix], datatype.Native
	image := &hdu{header: u.imageHeader(v.Type, len(axes)), bitpix: bitpix, axes: axes}
	v.Attrs = attrs(image.cards)
	if len(axes) == 0 {
		return headerOnly(v)
	}
	if err := image.image(v); err != nil {
		return err
	}
	zero, _ := asReal(u.values["BZERO"])
	m := &tile.Image{Type: v.Type, Unsigned: v.Type == datatype.Int16 && zero == signOffsets[v.Type]}
	var shapeErr, codecErr error
	m.Shape, m.TileShape, shapeErr = u.tileShape(axes)
	m.Codec, codecErr = u.imageCodec()
	if err := cmp.Or(shapeErr, codecErr, u.findTiles(m), u.readDither(m)); err != nil {
		return err
	}
	chunked, err := m.Storage()
	if err != nil {
		return err
	}
	v.Source, v.Offset, v.Storage = nil, 0, chunked
	v.Chunk, v.Filters = chunked.ChunkShape(), []string{m.Codec.Name}
	return nil
}

// tileShape returns the image's and a tile's lengths in C order. By default a tile is a row.
func (h *header) tileShape(axes []int64) (shape, lengths []int64, err error) {
	shape, lengths = slices.Clone(axes), make([]int64, len(axes))
	for i := range axes {
		key, absent := "ZTILE"+strconv.Itoa(i+1), int64(1)
		if i == 0 {
			absent = max(axes[0], 1)
		}
		lengths[i], err = h.countOr(key, absent)
		if err != nil {
			return nil, nil, err
		}
		if lengths[i] == 0 {
			return nil, nil, errkind.Errorf(errkind.ErrMalformed, "%s is 0, but a tile has pixels", key)
		}
	}
	slices.Reverse(shape)
	slices.Reverse(lengths)
	return shape, lengths, nil
}

// codecName returns the standard's name for the codec that a keyword names.
func (h *header) codecName(key string, known ...string) (string, error) {
	name := strings.ToUpper(h.text(key))
	if name == "RICE_ONE" { // which keeps old readers from a dither that they do not know
		name = tile.Rice
	}
	if !slices.Contains(known, name) {
		return "", errkind.Errorf(errkind.ErrUnsupported, "%s is %q, and dtio decodes only %s", key, h.text(key), strings.Join(known, ", "))
	}
	return name, nil
}

// parameter returns the ZVALn whose ZNAMEn is name. Without that ZNAMEn, it goes
// by the usual number, as CFITSIO does.
func (h *header) parameter(name, usual string, absent int64) (int64, error) {
	key := ""
	if h.text("ZNAME"+usual) == "" {
		key = "ZVAL" + usual
	}
	for n := 1; h.text("ZNAME"+strconv.Itoa(n)) != ""; n++ {
		if strings.EqualFold(h.text("ZNAME"+strconv.Itoa(n)), name) {
			key = "ZVAL" + strconv.Itoa(n)
		}
	}
	switch {
	case key == "":
		return absent, nil
	case h.values[key] == true:
		return 1, nil
	case h.values[key] == false:
		return 0, nil
	}
	return h.countOr(key, absent)
}

func (h *header) imageCodec() (c tile.Codec, err error) {
	c.Name, err = h.codecName("ZCMPTYPE", tile.Rice, tile.Gzip, tile.ShuffledGzip, tile.HCompress, tile.PLIO, tile.Uncompressed)
	switch c.Name {
	case tile.HCompress:
		smooth, err := h.parameter("SMOOTH", "2", 0)
		c.Smooth = smooth != 0
		return c, err
	case tile.Rice:
		blockLen, blockErr := h.parameter("BLOCKSIZE", "1", 32)
		size, sizeErr := h.parameter("BYTEPIX", "2", 4)
		if err := cmp.Or(blockErr, sizeErr); err != nil {
			return c, err
		}
		if blockLen < 1 || blockLen > 1<<20 || size != 1 && size != 2 && size != 4 {
			return c, errkind.Errorf(errkind.ErrUnsupported, "its Rice coding has blocks of %d pixels of %d bytes, but dtio decodes those of 1, 2 or 4 bytes, in blocks that have pixels", blockLen, size)
		}
		c.BlockLen, c.PixelSize = int(blockLen), size
	}
	return c, err
}

// findTiles finds the columns that hold the tiles, and the numbers that they need.
func (u *hdu) findTiles(m *tile.Image) error {
	table, cells, err := u.tileTable()
	if err != nil {
		return err
	}
	m.Table = table
	lists := map[string]*tile.Cell{"COMPRESSED_DATA": &m.Compressed, "GZIP_COMPRESSED_DATA": &m.Gzipped, "UNCOMPRESSED_DATA": &m.Uncompressed}
	numbers := map[string]*tile.Number{"ZSCALE": &m.Scale, "ZZERO": &m.Zero, "ZBLANK": &m.Blank}
	for _, key := range []string{"ZSCALE", "ZZERO", "ZBLANK"} {
		numbers[key].Exists = u.text(key) != ""
		numbers[key].Value, err = u.realOr(key, 0)
		if err != nil {
			return err
		}
	}
	for i, cell := range cells {
		name := strings.ToUpper(u.text("TTYPE" + strconv.Itoa(i+1)))
		list, number := lists[name], numbers[name]
		switch isReal := strings.IndexByte("BIJKED", cell.Code) >= 0; {
		case name == "NULL_PIXEL_MASK":
			return errkind.Errorf(errkind.ErrUnsupported, "it keeps its nulls in a column NULL_PIXEL_MASK, which dtio does not read")
		case list != nil && isReal && cell.List != 0:
			*list = cell
		case number != nil && isReal && cell.List == 0:
			number.Exists, number.Cell = true, cell
		case list != nil || number != nil:
			return errkind.Errorf(errkind.ErrMalformed, "its column %s cannot have the TFORM %q", name, u.text("TFORM"+strconv.Itoa(i+1)))
		}
	}
	if m.Compressed.Code == 0 {
		return errkind.Errorf(errkind.ErrMalformed, "its table of tiles has no column COMPRESSED_DATA")
	}
	// BLANK comes first for integers, and is what old writers gave quantized floats.
	if blank, ok := asInteger(u.values["BLANK"]); ok && (isInteger(m.Type) || !m.Blank.Exists) {
		m.Blank = tile.Number{Exists: true, Value: float64(blank)}
	}
	return nil
}

var dithers = map[string]tile.Dither{
	"": tile.NoDither, "NONE": tile.NoDither, "NO_DITHER": tile.NoDither, "SUBTRACTIVE_DITHER_1": tile.Dither1, "SUBTRACTIVE_DITHER_2": tile.Dither2,
}

func (h *header) readDither(m *tile.Image) (err error) {
	if !m.Scale.Exists {
		return nil
	}
	dither, known := dithers[strings.ToUpper(h.text("ZQUANTIZ"))]
	if !known {
		return errkind.Errorf(errkind.ErrUnsupported, "ZQUANTIZ is %q, which is no way to quantize that dtio knows", h.text("ZQUANTIZ"))
	}
	m.Dither = dither
	m.DitherOffset, err = h.countOr("ZDITHER0", 1)
	return err
}

// tileKeyword matches the keywords of a compressed image that describe its table and its tiles.
var tileKeyword = lazyregexp.New(`^(XTENSION|BITPIX|NAXIS\d*|[PG]COUNT|TFIELDS|THEAP|CHECKSUM|DATASUM|T(TYPE|FORM|UNIT|SCAL|ZERO|NULL|DISP|DIM)\d+|` +
	`Z(IMAGE|CMPTYPE|TILE\d+|NAME\d+|VAL\d+|MASKCMP|QUANTIZ|DITHER0|SCALE|ZERO|BLANK|SIMPLE|TENSION|BITPIX|NAXIS\d*|[PG]COUNT|EXTEND|BLOCKED|HECKSUM|DATASUM))$`)

// imageHeader returns the header that the image had before it was compressed.
func (u *hdu) imageHeader(pixel *datatype.Type, axes int) *header {
	var cards []card
	restore := func(from, to string) { cards = append(cards, u.renamed(from, to)...) }
	restore("ZSIMPLE", "SIMPLE")
	if cards == nil {
		cards = append(cards, card{key: "XTENSION", value: "IMAGE"})
	}
	restore("ZBITPIX", "BITPIX")
	restore("ZNAXIS", "NAXIS")
	for i := range axes {
		restore(fmt.Sprint("ZNAXIS", i+1), fmt.Sprint("NAXIS", i+1))
	}
	for _, key := range []string{"PCOUNT", "GCOUNT", "EXTEND"} {
		restore("Z"+key, key)
	}
	for _, c := range u.cards {
		// The name that packers give an image without one is no part of it.
		if !tileKeyword.MatchString(c.key) && (c.key != "EXTNAME" || c.value != "COMPRESSED_IMAGE") {
			cards = append(cards, c)
		}
	}
	if isInteger(pixel) && u.text("BLANK") == "" {
		least, greatest := integerTypes[pixel].limits()
		if null, ok := asInteger(u.values["ZBLANK"]); ok && null >= least && null <= greatest {
			restore("ZBLANK", "BLANK")
		}
	}
	restore("ZHECKSUM", "CHECKSUM")
	restore("ZDATASUM", "DATASUM")
	return headerOf(cards)
}

// renamed returns the first card with a keyword, if there is one, under another.
func (h *header) renamed(from, to string) []card {
	i := slices.IndexFunc(h.cards, func(c card) bool { return c.key == from })
	if i < 0 {
		return nil
	}
	return []card{{key: to, value: h.cards[i].value, comment: h.cards[i].comment}}
}
