package listing

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/cell"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/lazyregexp"
	"github.com/dtio/dtio/internal/value"
)

const (
	// fewScreens is the number of lines that a listing tries to stay within.
	fewScreens = 150
	lineWidth  = 100
	indent     = "  "
	unlimited  = math.MaxInt
)

// A page is a listing in the making, with limits on its parts.
type page struct {
	attrs     int  // of the file, and of each variable
	valueSize int  // the characters of an attribute's value
	flowing   bool // columns run on in lines, without their attributes
	entries   int  // dimensions, variables, or columns of one table
	spare     int  // lines that it may take beyond a few screens

	groups int // the first so many, breadth first
	// With namesOnly, the variables within a group run on in lines, up to so many names.
	namesOnly bool
	names     int

	// skip says which attributes only repeat what the listing shows anyway.
	skip      func(value.Attr) bool
	lines     []string
	omitted   bool
	lastError string
}

// everShorter is the order in which detail is given up.
var everShorter = []page{
	{attrs: unlimited, valueSize: unlimited, entries: unlimited},
	{attrs: 40, valueSize: 400, entries: unlimited},
	{attrs: 12, valueSize: 200, entries: unlimited},
	{attrs: 40, valueSize: 200, flowing: true, entries: unlimited},
	{attrs: 12, valueSize: 200, flowing: true, entries: unlimited},
	{attrs: 4, valueSize: 200, flowing: true, entries: unlimited},
	{flowing: true, entries: unlimited, spare: 100},
	{flowing: true, entries: 400},
	{flowing: true, entries: 60},
	{flowing: true, entries: 12},
}

// Lines returns the listing: whole if all is set, and otherwise with as much
// detail as fits a few screens.
func (info *Info) Lines(all bool) []string {
	structural := lazyregexp.New(`^(SIMPLE|XTENSION|EXTEND|BITPIX|NAXIS\d*|[PG]COUNT|TFIELDS|TTYPE|TFORM|TUNIT|TDIM|TBCOL)$`)
	hasGroups := info.groupCount > 0 || info.variableNames != nil
	pages, advice := everShorter, "--var NAME shows one variable in full"
	if hasGroups {
		pages = everShorterTree
	}
	if info.groupCount > 0 {
		advice = "--group PATH shows one group, " + advice
	}
	var p page
	for _, p = range pages {
		p.skip = func(a value.Attr) bool { return !all && info.Format == "fits" && structural.MatchString(a.Name) }
		p.write(info)
		if all || len(p.lines) <= fewScreens+p.spare {
			break
		}
	}
	if hasGroups && !all && len(p.lines) > fewScreens+p.spare {
		p.lines, p.omitted = p.lines[:fewScreens+p.spare], true
	}
	if p.omitted {
		p.lines = append(p.lines, "", "Shortened: "+advice+", and --all or --json everything.")
	}
	return p.lines
}

func (p *page) write(info *Info) {
	kind := slices.DeleteFunc([]string{info.Format, info.Detail}, isEmpty)
	if !info.IsFolder {
		kind = append(kind, display.Bytes(info.Size))
	}
	if info.Compression != "" {
		kind[len(kind)-1] += " inside " + info.Compression
	}
	p.lines = []string{display.Escape(info.File + ": " + strings.Join(kind, ", "))}
	if info.Group != "" {
		p.lines = append(p.lines, "", "group: "+display.Escape(info.Group))
	}
	if len(info.Dimensions) > 0 {
		p.lines = append(p.lines, "", "dimensions:")
		p.writeDimensions(info.Dimensions)
	}
	if len(info.Variables) > 0 || info.groupCount == 0 {
		p.lines = append(p.lines, "", "variables:")
		p.writeVariables(indent, info.Variables[:min(len(info.Variables), p.entries)], 0)
		p.more(indent, max(len(info.Variables), len(info.variableNames)), min(len(info.Variables), p.entries), "variable")
	}
	if info.groupCount > 0 {
		p.lines = append(p.lines, "", "groups:")
		p.writeGroups(indent, &info.contents)
	}
	if len(info.Attributes) > 0 && p.attrs > 0 {
		p.lines = append(p.lines, "", "attributes:")
	}
	p.writeAttributes(indent, info.Attributes)
}

func isEmpty(s string) bool { return s == "" }

// more says how many of n things lie beyond the limit.
func (p *page) more(margin string, n, limit int, noun string) {
	if n <= limit {
		return
	}
	p.omitted = true
	if limit > 0 {
		p.lines = append(p.lines, margin+"… "+display.Count(int64(n-limit), "more "+noun))
	}
}

func (p *page) writeDimensions(dims []dimension) {
	var rows [][]string
	for _, d := range dims[:min(len(dims), p.entries)] {
		row := []string{indent + display.Escape(d.Name), strconv.FormatInt(d.Len, 10)}
		if d.Unlimited {
			row = append(row, "(unlimited)")
		}
		rows = append(rows, row)
	}
	p.lines = append(p.lines, (&display.Grid{Right: []bool{false, true}}).Lines(rows)...)
	p.more(indent, len(dims), p.entries, "dimension")
}

// writeVariables lists variables, or columns, whose first dimensions are
// inherited from their table and not repeated.
func (p *page) writeVariables(margin string, vars []variable, inherited int) {
	shown := vars[:min(len(vars), p.entries)]
	rows := make([][]string, len(shown))
	for i, v := range shown {
		rows[i] = []string{margin + v.label(), v.typeName(), v.shape(inherited), v.Units, v.remarks()}
		for j, text := range rows[i] {
			rows[i][j] = display.Escape(text)
		}
	}
	inner := margin + indent + indent
	for i, line := range new(display.Grid).Lines(rows) {
		v := shown[i]
		p.lines = append(p.lines, line)
		if v.Error != "" && v.Error != p.lastError && !slices.Contains(v.Shape, 0) { // every Fortran record has the same
			p.lines, p.lastError = append(p.lines, inner+"("+display.Escape(v.Error)+")"), v.Error
		}
		if v.World != "" {
			p.lines = append(p.lines, inner+"world coordinates: "+display.Escape(v.World))
		}
		if p.flowing {
			p.flowColumns(inner, v.Columns, len(v.Shape))
		} else {
			p.writeVariables(inner, v.Columns, len(v.Shape))
		}
		p.writeAttributes(inner, v.Attributes)
	}
	p.more(margin, len(vars), p.entries, "variable")
}

func (p *page) flowColumns(margin string, columns []variable, inherited int) {
	var words []string
	for _, c := range columns[:min(len(columns), p.entries)] {
		words, p.omitted = append(words, c.Name+" "+c.DType+c.shape(inherited)), true
	}
	p.flow(margin, words)
	p.more(margin, len(columns), p.entries, "column")
}

func (p *page) writeAttributes(margin string, attrs attributes) {
	attrs = slices.DeleteFunc(slices.Clone(attrs), p.skip)
	for _, a := range attrs[:min(len(attrs), p.attrs)] {
		texts, ok := a.Value.([]string)
		if !ok {
			texts = []string{cell.Attr(a.Value)}
		}
		limit := max(p.attrs/4, 1) // comments and history must not crowd out the rest
		for _, text := range texts[:min(len(texts), limit)] {
			if _, isText := a.Value.(string); isText || ok {
				text = `"` + text + `"`
			}
			if a.Comment != "" {
				text += " / " + a.Comment
			}
			text = display.Escape(text)
			p.lines = append(p.lines, margin+display.Escape(a.Name)+" = "+display.Shorten(text, p.valueSize))
			p.omitted = p.omitted || display.Width(text) > p.valueSize
		}
		p.more(margin, len(texts), limit, "line")
	}
	p.more(margin, len(attrs), p.attrs, "attribute")
}

// label gives the name, and those other words for the variable that are not
// mere spellings of it.
func (v variable) label() string {
	others := slices.DeleteFunc(slices.Clone(v.Aliases), func(alias string) bool {
		return strings.HasPrefix(alias, v.Name) || strings.HasPrefix(v.Name, alias+",")
	})
	if v.Group != "" {
		return v.Group + "/" + v.Name
	}
	if len(others) == 0 {
		return v.Name
	}
	return fmt.Sprintf("%s (%s)", v.Name, strings.Join(others, " or "))
}

func (v variable) remarks() string {
	return strings.Join(slices.DeleteFunc([]string{v.Detail, v.storage()}, isEmpty), ", ")
}

func (v variable) typeName() string {
	if v.Decoded == "" || v.Decoded == v.DType {
		return v.DType
	}
	return v.DType + " -> " + v.Decoded
}

func (v variable) shape(inherited int) string {
	if v.DType == "" {
		return ""
	}
	var parts []string
	for i := min(inherited, len(v.Shape)); i < len(v.Shape); i++ {
		part := strconv.FormatInt(v.Shape[i], 10)
		if inherited == 0 && !strings.HasPrefix(v.Dimensions[i], "dim_") {
			part = v.Dimensions[i] + "=" + part
		}
		parts = append(parts, part)
	}
	if len(parts) == 0 {
		return ""
	}
	return "[" + strings.Join(parts, ", ") + "]"
}
