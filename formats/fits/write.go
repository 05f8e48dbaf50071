package fits

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/records"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
	"github.com/dtio/dtio/segment"
)

// Write writes a table as a FITS file. One variable of real numbers or bools
// makes an image in the primary HDU. Anything else makes a binary table in HDU
// 1, with a column for each dimension, coordinate and value.
//
// A null becomes NaN in floats, an empty value in text, times and lists, and in
// integers a value that is otherwise unused and that BLANK or TNULL declares.
// Text that is not printable ASCII is a [formats.ErrValue]. After an error, w
// may hold a part of the file.
//
// Each header gets a CHECKSUM and a DATASUM. If w is an [io.WriterAt] and an
// [io.Seeker], as a file is, they are put in afterwards. For any other writer, over
// 4 MiB of data first go to a temporary file, within the dataset's spool limit.
func Write(ctx context.Context, w io.Writer, table *formats.Table) error {
	if w == nil || table == nil {
		return fmt.Errorf("fits: the writer or the table is nil: %w", fs.ErrInvalid)
	}
	t := (*model.Table)(table)
	if err := t.Check(); err != nil {
		return err
	}
	out := writer{w: w, table: t, cols: t.Columns()}
	values := t.Values()
	isImage := !t.IsRecords() && len(values) == 1 && isPixel(values[0].Type)
	if isImage {
		masked, err := t.Masked()
		if err != nil {
			return err
		}
		out.table, out.cols = masked, masked.Values()
	}
	surveys, err := out.chooseColumns(isImage)
	if err != nil {
		return err
	}
	out.source = records.NewSource(out.table, out.cols, surveys)
	defer out.source.Close()
	if err := out.plan(ctx, surveys); err != nil {
		return err
	}
	if isImage {
		return out.writeImage(ctx)
	}
	return out.writeTable(ctx)
}

func isPixel(t *value.Type) bool { return t.Kind == value.Number && !isComplex(t.Number) }

// writer writes an image as a table of one column, without its header.
type writer struct {
	w       io.Writer
	table   *model.Table
	cols    []*model.Column
	source  *records.Source
	columns []*column
	format  records.Format
	heap    int64 // bytes
}

// chooseColumns finds the form of each column, and returns those that must see their values first.
func (w *writer) chooseColumns(isImage bool) (records.Visitors, error) {
	leaves := records.Leaves(w.cols)
	if len(leaves) > maxAxes || isImage && len(w.table.Shape()) > maxAxes {
		return nil, errkind.Errorf(errkind.ErrUnsupported, "%s: FITS holds at most %d columns or axes: choose fewer with --columns or --slice",
			w.table.Dataset().Header().Name, maxAxes)
	}
	surveys := records.Visitors{}
	for _, leaf := range leaves {
		c, err := newColumn(leaf, isImage)
		if err != nil {
			return nil, err
		}
		if c.survey != nil || c.isList() {
			surveys[leaf] = c.see
		}
		w.columns = append(w.columns, c)
	}
	return surveys, nil
}

// plan reads the columns whose form depends on their values, and lays out a row.
func (w *writer) plan(ctx context.Context, surveys records.Visitors) error {
	if err := w.source.Survey(ctx, surveys); err != nil {
		return err
	}
	for _, c := range w.columns {
		if err := c.settle(); err != nil {
			return err
		}
		c.heapStart = w.heap
		w.heap += c.items * c.unit.Size()
	}
	w.format.Rep = datatype.External32
	for _, c := range w.columns {
		field, err := c.field(w.heap)
		if err != nil {
			return err
		}
		field.Offset = w.format.Width
		w.format.Fields = append(w.format.Fields, field)
		w.format.Width += field.Place.Size()
	}
	return nil
}

func (w *writer) writeImage(ctx context.Context) error {
	c := w.columns[0]
	axes := slices.Concat(w.table.Shape(), c.Shape)
	if len(axes) == 0 {
		axes = []int64{1} // NAXIS = 0 would mean no data
	}
	slices.Reverse(axes)
	var h cardWriter
	h.add("SIMPLE", true, "")
	h.addAxes(c.bitpix(), axes...)
	c.addScaling(&h, imageScaling, "")
	h.addText("BUNIT", c.unitName())
	attrs, notes := imageAttrs(w.table)
	for _, note := range append(notes, c.growth()...) {
		w.table.Dataset().Resources().Note(note)
	}
	w.addName(&h, attrs)
	h.addAttrs(w.allowed(attrs))
	return w.writeHDU(ctx, nil, &h)
}

func (w *writer) writeTable(ctx context.Context) error {
	var primary, h cardWriter
	primary.add("SIMPLE", true, "")
	primary.addAxes(8)
	primary.add("EXTEND", true, "")
	h.add("XTENSION", "BINTABLE", "")
	h.addAxes(8, w.format.Width, w.source.Rows())
	h.add("PCOUNT", w.heap, "")
	h.add("GCOUNT", int64(1), "")
	h.add("TFIELDS", int64(len(w.columns)), "")
	names := model.NameSet{}
	for i, c := range w.columns {
		number := strconv.Itoa(i + 1)
		h.addText("TTYPE"+number, names.Claim(strings.Join(c.Names, "_")))
		c.addCards(&h, number, w.heap)
	}
	attrs := w.table.Attrs()
	if !isWholeTable(w.table) {
		attrs = withoutAstropyColumns(attrs)
	}
	w.addName(&h, attrs)
	attrs = slices.DeleteFunc(slices.Clone(attrs), func(a value.Attr) bool { return numberedForColumn.MatchString(a.Name) })
	h.addAttrs(w.allowed(attrs))
	return w.writeHDU(ctx, primary.seal(0), &h)
}

// addName names the HDU for a variable of another format.
func (w *writer) addName(h *cardWriter, attrs value.Attrs) {
	_, named := attrs.Get("EXTNAME")
	if !named && !isFITS(w.table.Dataset()) && w.table.Name() != "data" {
		h.addText("EXTNAME", w.table.Name())
	}
}

func isFITS(d *model.Dataset) bool { return d.Header().Format == "fits" }

// allowed returns the attributes in a form that the standard allows. Those of a FITS file stay as they are.
func (w *writer) allowed(attrs value.Attrs) value.Attrs {
	if isFITS(w.table.Dataset()) {
		return attrs
	}
	return withReservedAsComments(attrs)
}

func (w *writer) dataSize() int64 { return w.format.Width*w.source.Rows() + w.heap }

// writeData writes the rows, the heap and the padding.
func (w *writer) writeData(ctx context.Context, to io.Writer) error {
	if err := w.format.Write(ctx, to, w.source); err != nil {
		return err
	}
	for _, c := range w.columns {
		if err := w.writeHeap(ctx, to, c); err != nil {
			return err
		}
	}
	_, err := to.Write(make([]byte, padded(w.dataSize())-w.dataSize()))
	return err
}

// writeHeap writes the items of a column's lists, one list after the other.
func (w *writer) writeHeap(ctx context.Context, to io.Writer, c *column) error {
	if c.items == 0 {
		return nil
	}
	var buffer []byte
	return w.source.Survey(ctx, records.Visitors{
		c.Leaf: func(lists *value.Values) error {
			data, err := c.encode(&lists.Children[0], 0)
			if err != nil {
				return err
			}
			buffer = slices.Grow(buffer[:0], len(data))[:len(data)]
			items := segment.Buffer{Data: data, Type: c.unit, Count: int64(len(data)) / c.unit.Size()}
			if _, err := segment.Pack(buffer, items, 0, datatype.External32); err != nil {
				return fmt.Errorf("packing the heap: %w", err)
			}
			_, err = to.Write(buffer)
			return err
		},
	})
}
