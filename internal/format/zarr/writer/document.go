package writer

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"

	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/rawbytes"
)

// hostOrder returns the host's byte order as numpy and as version 3 name it.
func hostOrder() (byte, string) {
	if rawbytes.BigEndian {
		return '>', "big"
	}
	return '<', "little"
}

func (a *array) keys() meta.Keys {
	if a.version == 2 {
		return meta.Keys{Separator: '.'}
	}
	return meta.Keys{Prefixed: true, Separator: '/'}
}

// documents returns the array's metadata, by the name of each document.
func (a *array) documents() object {
	if a.version == 2 {
		return object{{meta.ArrayV2, a.documentV2()}, {meta.AttrsV2, a.attrsV2()}}
	}
	return object{{meta.NodeV3, a.documentV3()}}
}

func (a *array) documentV2() object {
	order, _ := hostOrder()
	if a.typ.Size == 1 || a.typ.Kind == 'S' {
		order = '|'
	}
	dtype, filters := fmt.Sprintf("%c%c%d", order, a.typ.Kind, a.typ.Size), any(nil)
	if a.typ.Varies() {
		dtype, filters = "|O", []any{object{{"id", "vlen-utf8"}}}
	}
	return object{
		{"zarr_format", 2}, {"shape", a.shape}, {"chunks", a.chunk}, {"dtype", dtype}, {"fill_value", a.jsonFill()},
		{"order", "C"}, {"filters", filters}, {"compressor", a.codec.v2}, {"dimension_separator", "."},
	}
}

func (a *array) attrsV2() object {
	attrs := a.attrs.Without("_ARRAY_DIMENSIONS")
	if a.fill != nil {
		attrs = attrs.Without(fillAttr)
	}
	return append(jsonAttrs(attrs), member{"_ARRAY_DIMENSIONS", a.dims})
}

func (a *array) documentV3() object {
	_, endian := hostOrder()
	toBytes := named("bytes", member{"endian", endian})
	var typ any
	switch a.typ.Kind {
	case 'O':
		typ, toBytes = "string", object{{"name", "vlen-utf8"}, {"configuration", object{}}}
	case 'S':
		typ, toBytes = named("null_terminated_bytes", member{"length_bytes", a.typ.Size}), named("bytes")
	default:
		typ = a.typ.Number().String()
	}
	codecs, outer := append([]any{toBytes}, a.codec.v3...), a.chunk
	if a.shard != nil {
		outer = a.shard
		codecs = []any{named("sharding_indexed", object{
			{"chunk_shape", a.chunk}, {"codecs", codecs},
			{"index_codecs", []any{named("bytes", member{"endian", "little"}), named("crc32c")}}, {"index_location", "end"},
		}...)}
	}
	return object{
		{"zarr_format", 3}, {"node_type", "array"}, {"shape", a.shape}, {"data_type", typ},
		{"chunk_grid", named("regular", member{"chunk_shape", outer})},
		{"chunk_key_encoding", named("default", member{"separator", "/"})},
		{"fill_value", a.jsonFill()}, {"codecs", codecs}, {"attributes", a.attrsV3()}, {"dimension_names", a.dims},
	}
}

// attrsV3 gives a float's _FillValue in base64, since xarray refuses a number there.
func (a *array) attrsV3() object {
	attrs := jsonAttrs(a.attrs)
	x, isNumber := a.attrs.Float(fillAttr)
	for i := range attrs {
		if attrs[i].name == fillAttr && isNumber && a.typ.Kind == 'f' {
			attrs[i].value = base64.StdEncoding.EncodeToString(binary.LittleEndian.AppendUint64(nil, meta.FloatBits(x, 8)))
		}
	}
	return attrs
}

func (a *array) jsonFill() any {
	switch {
	case a.fill == nil:
		return nil
	case a.typ.Kind == 'O':
		return ""
	case a.typ.Kind == 'S':
		return base64.StdEncoding.EncodeToString(bytes.TrimRight(a.fill, "\x00"))
	case a.typ.Kind == 'b':
		return false
	case a.typ.Kind == 'c':
		return []any{jsonFloat(0), jsonFloat(0)}
	}
	number := a.typ.Value(a.fill)
	if x, isFloat := number.(float64); isFloat {
		return jsonFloat(x)
	}
	return number
}
