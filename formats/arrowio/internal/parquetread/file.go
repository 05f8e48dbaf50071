// Package parquetread reads Parquet files, as parquet-format specifies them.
//
// It uses nothing of Arrow v15, whose reader has these faults. It lacks LZ4 and
// byte-stream-split. It refuses a whole file for one logical type that it does
// not know. It fails on empty pages and on the dictionaries of some writers. It
// expands a dictionary before anything can test the size, and it waits for ever
// on a page that holds fewer values than it claims.
package parquetread

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/formats/arrowio/internal/ipcread"
	"github.com/dtio/dtio/internal/errkind"
)

// A file starts with Magic, or with EncryptedMagic if its footer is encrypted.
const (
	Magic          = "PAR1"
	EncryptedMagic = "PARE"
)

// SchemaKey is the footer's key for the Arrow schema, which tells readers what
// Parquet's own cannot: durations, the lengths of lists, and fields' metadata.
const SchemaKey = "ARROW:schema"

// ErrEncrypted refuses a file with an encrypted footer or column.
var ErrEncrypted = errkind.Errorf(errkind.ErrUnsupported, "it is an encrypted Parquet file: decrypt it first")

type file struct {
	columnar.File
	*footer
	leaves []*node
	places map[*columnar.Field]place
	// arrayLengths has the usual length of the byte arrays of each leaf.
	arrayLengths []int64
}

// Open reads the footer of a file.
func Open(ctx context.Context, in columnar.File) (*columnar.Table, error) {
	f, root, err := readFooter(in)
	if err != nil {
		return nil, err
	}
	t := &columnar.Table{Format: "parquet", Detail: fmt.Sprintf("row groups: %d", len(f.groups)), File: in.Reader}
	for i, g := range f.groups {
		if len(g.chunks) != len(f.leaves) {
			return nil, fmt.Errorf("row group %d has %d columns, and the schema %d", i, len(g.chunks), len(f.leaves))
		}
		t.Rows = append(t.Rows, g.rows)
	}
	var hints []*columnar.Field
	for _, pair := range f.metadata {
		t.Attrs = columnar.AppendAttr(t.Attrs, pair.key, pair.value)
		if string(pair.key) == SchemaKey {
			hints = storedFields(pair.value)
		}
	}
	t.Fields = f.fields(root, hints)
	// The unit of INT96 times is settled by a scan, which may outlive this call.
	lasting := context.WithoutCancel(ctx)
	t.Reader = func(c *columnar.Column) columnar.Reader { return f.newReader(lasting, c) }
	return t, f.estimateArrays(ctx)
}

func readFooter(in columnar.File) (f *file, root *node, err error) {
	data, err := in.Footer(Magic)
	if err != nil {
		return nil, nil, err
	}
	footer, err := parseFooter(data)
	if err != nil {
		return nil, nil, err
	}
	tree := treeBuilder{rest: footer.schema}
	root, err = tree.node(nil, 0)
	if err == nil && len(tree.rest) > 0 {
		err = errors.New("the schema has more fields than its groups claim")
	}
	return &file{File: in, footer: footer, leaves: tree.leaves, places: make(map[*columnar.Field]place)}, root, err
}

// storedFields decodes the Arrow schema in a footer. One that cannot be read is
// passed over, since Parquet's own says all that reading needs.
func storedFields(encoded []byte) (fields []*columnar.Field) {
	_ = columnar.Guarded(func() error {
		message, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(string(encoded), "="))
		if err == nil {
			fields, err = ipcread.Fields(message)
		}
		return err
	})
	return fields
}

// countsAllNulls reports whether the writer counts a null list or struct among
// the nulls of the leaves under it. Other writers differ on that.
func (f *file) countsAllNulls() bool {
	name, _, _ := strings.Cut(f.createdBy, " ")
	return name == "dtio"
}
