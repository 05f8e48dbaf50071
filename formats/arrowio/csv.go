package arrowio

import (
	"bytes"
	"context"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dtio/dtio/formats/arrowio/internal/scan"
	"github.com/dtio/dtio/internal/cell"
	"github.com/dtio/dtio/internal/value"
)

// csvBatchBytes is small because text takes several times the room of values.
const csvBatchBytes = 512 << 10

// A csvSink writes RFC 4180 with bare line feeds. Package encoding/csv would
// write a null and an empty string alike, and a lone null as a blank line, which
// readers skip. Arrow v15's own writer panics on structs.
type csvSink struct {
	w        io.Writer
	verbatim bool
	pool     [scan.MaxWorkers]csvWorker
}

func (s *csvSink) begin(_ *scan.Plan, fields []value.Field) error {
	var line []byte
	for _, f := range fields {
		line = append(s.appendText(line, []byte(f.Name)), ',')
	}
	line[len(line)-1] = '\n'
	_, err := s.w.Write(line)
	return err
}

func (s *csvSink) workers(p *scan.Plan) (int64, func(int) scan.Worker, error) {
	p.Start(p.Columns)
	return p.BatchRows(csvBatchBytes), func(i int) scan.Worker {
		s.pool[i].sink, s.pool[i].plan = s, p
		return &s.pool[i]
	}, nil
}

func (s *csvSink) end() error { return nil }

// appendText appends a field that must stay text.
func (s *csvSink) appendText(dst, text []byte) []byte {
	if !s.verbatim && isFormula(text) {
		text = append([]byte{'\''}, text...)
	}
	return appendField(dst, text)
}

// isFormula reports whether a spreadsheet might run text. Some skip what
// cannot be seen first, and some take the full-width forms of the signs.
func isFormula(text []byte) bool {
	first, _ := utf8.DecodeRune(bytes.TrimLeftFunc(text, isInvisible))
	return strings.ContainsRune("=+-@\t\r\n＝＋－＠", first)
}

// isInvisible leaves out tabs and line ends, which count as signs themselves.
func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' && r != '\t' && r != '\r' && r != '\n' || r == 0x7f
	}
	return unicode.In(r, unicode.Z, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// appendField quotes an empty field, to tell it from a null, and one that holds
// any of the separators that readers guess at.
func appendField(dst, field []byte) []byte {
	if len(field) > 0 && !bytes.ContainsAny(field, ",;\t\"\r\n") {
		return append(dst, field...)
	}
	dst = append(dst, '"')
	dst = append(dst, bytes.ReplaceAll(field, []byte(`"`), []byte(`""`))...)
	return append(dst, '"')
}

type csvWorker struct {
	sink         *csvSink
	plan         *scan.Plan
	batch        scan.Batch
	text, nested []byte
}

func (w *csvWorker) Prepare(ctx context.Context, first, n int64) error {
	if err := w.batch.Read(ctx, w.plan, first, n); err != nil {
		return err
	}
	w.text = w.text[:0]
	for row := range w.batch.Rows {
		start := len(w.text)
		for i, f := range w.plan.Fields {
			w.text = append(w.appendCell(w.text, f.Type, &w.batch.Values[i], row), ',')
		}
		w.text = w.text[:len(w.text)-1]
		if len(w.text) == start {
			w.text = append(w.text, `""`...)
		}
		w.text = append(w.text, '\n')
	}
	return nil
}

func (w *csvWorker) appendCell(dst []byte, t *value.Type, v *value.Values, row int) []byte {
	switch {
	case cell.IsNull(t, v, row):
		return dst
	case len(t.Shape) > 0 || t.Kind == value.List || t.Kind == value.Struct:
		w.nested = cell.Append(w.nested[:0], t, v, row, 0)
		return appendField(dst, w.nested)
	case t.Kind == value.Text:
		return w.sink.appendText(dst, v.Bytes(row))
	}
	return cell.Append(dst, t, v, row, 0)
}

func (w *csvWorker) Emit() error {
	_, err := w.sink.w.Write(w.text)
	return err
}
