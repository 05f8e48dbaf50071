package pages

import (
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
)

// withAstropyHeader adds to a schema's metadata the YAML from which astropy's
// Table.read takes units and descriptions, since it reads no field's metadata.
func withAstropyHeader(s *arrow.Schema) *arrow.Schema {
	keys, values := slices.Clone(s.Metadata().Keys()), slices.Clone(s.Metadata().Values())
	if i := slices.Index(keys, columnar.AstropyKey); i >= 0 {
		// That of an input which astropy wrote says more. But astropy fails on a
		// header that lacks one of the columns.
		if !slices.ContainsFunc(s.Fields(), func(f arrow.Field) bool { return !namesColumn(values[i], f.Name) }) {
			return s
		}
		keys, values = slices.Delete(keys, i, i+1), slices.Delete(values, i, i+1)
	}
	if header, hasUnits := astropyHeader(s.Fields()); hasUnits {
		keys, values = append(keys, columnar.AstropyKey), append(values, header)
	}
	meta := arrow.NewMetadata(keys, values)
	return arrow.NewSchema(s.Fields(), &meta)
}

// namesColumn looks for a name as astropy writes it: bare or in single quotes, and
// followed by another key.
func namesColumn(header, name string) bool {
	return slices.ContainsFunc([]string{name + ",", name + "\n", "'" + name + "'"}, func(spelled string) bool {
		return strings.Contains(header, "name: "+spelled)
	})
}

// astropyHeader quotes all text. YAML knows every escape that Go writes.
func astropyHeader(fields []arrow.Field) (header string, hasUnits bool) {
	lines := []string{columnar.OwnAstropyHeader + "datatype:"}
	for _, f := range fields {
		line := "- {name: " + strconv.QuoteToASCII(f.Name)
		// The units of a time say how its first file counted it.
		if units, ok := f.Metadata.GetValue("units"); ok && !isTime(f.Type) {
			line, hasUnits = line+", unit: "+strconv.QuoteToASCII(units), true
		}
		if description, ok := f.Metadata.GetValue("long_name"); ok {
			line += ", description: " + strconv.QuoteToASCII(description)
		}
		lines = append(lines, line+"}")
	}
	return strings.Join(lines, "\n"), hasUnits
}

func isTime(t arrow.DataType) bool {
	if list, ok := t.(arrow.ListLikeType); ok {
		return isTime(list.Elem())
	}
	return t.ID() == arrow.TIMESTAMP || t.ID() == arrow.DATE32 || t.ID() == arrow.DURATION
}
