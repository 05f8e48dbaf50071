package listing

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/display"
)

// treeLines is the most lines that a shortened listing of a file with groups takes.
const treeLines = 300

// everShorterTree is [everShorter] for a file with groups. After the attributes it gives up
// the types of the variables within groups, then their names, and then the deepest groups.
var everShorterTree = func() []page {
	const spare = treeLines - fewScreens - 2 // the last two say that it is shortened
	var pages []page
	for _, p := range everShorter {
		if p.entries == unlimited {
			p.groups, p.names = unlimited, unlimited
			pages = append(pages, p)
		}
	}
	for _, p := range []page{
		{entries: briefVariables, groups: unlimited, names: 400},
		{entries: 100, groups: unlimited, names: 400},
		{entries: 100, groups: unlimited, names: 12},
		{entries: 100, groups: unlimited},
		{entries: 40, groups: 200},
		{entries: 40, groups: 120},
		{entries: 12, groups: 60},
	} {
		p.flowing, p.namesOnly, p.spare = true, true, spare
		pages = append(pages, p)
	}
	return pages
}()

func (p *page) writeGroups(margin string, c *contents) {
	shown := 0
	for _, g := range c.Groups {
		if g.rank <= p.groups {
			p.writeGroup(margin, g)
			shown++
		}
	}
	p.more(margin, c.groupCount, shown, "group")
}

func (p *page) writeGroup(margin string, g *group) {
	heading, inner := margin+display.Escape(g.Name)+"/", margin+indent
	switch {
	case g.Link != "":
		p.lines = append(p.lines, heading+" -> "+display.Escape(g.Link))
		return
	case g.contents == nil:
		p.lines = append(p.lines, heading+"  ("+display.Escape(g.Error)+")")
		return
	}
	var hidden []string
	if len(g.variableNames) > 0 && p.namesOnly && p.names == 0 {
		hidden = append(hidden, display.Count(int64(len(g.variableNames)), "variable"))
	}
	if g.groupCount > 0 && (len(g.Groups) == 0 || g.Groups[0].rank > p.groups) {
		hidden = append(hidden, display.Count(int64(g.groupCount), "group"))
	}
	if hidden != nil {
		heading += "  (" + strings.Join(hidden, ", ") + ")"
	}
	p.lines = append(p.lines, heading)
	p.writeAttributes(inner, g.Attributes)
	if p.namesOnly || len(g.Variables) < len(g.variableNames) {
		p.flow(inner, g.variableNames[:min(len(g.variableNames), p.names, fewScreens*lineWidth)])
		p.more(inner, len(g.variableNames), p.names, "variable")
		p.omitted = p.omitted || len(g.variableNames) > 0 || len(g.Dimensions) > 0
	} else {
		p.flowDimensions(inner, g.Dimensions)
		p.writeVariables(inner, g.Variables, 0)
	}
	p.writeGroups(inner, g.contents)
}

func (p *page) flowDimensions(margin string, dims []dimension) {
	words := make([]string, len(dims))
	for i, d := range dims {
		words[i] = d.Name + "=" + strconv.FormatInt(d.Len, 10)
		if d.Unlimited {
			words[i] += " (unlimited)"
		}
	}
	if len(words) > 0 {
		words[0] = "dimensions: " + words[0]
	}
	p.flow(margin, words)
}

// flow lets words run on in lines, with commas between them.
func (p *page) flow(margin string, words []string) {
	line := margin
	for _, word := range words {
		word = display.Escape(word) + ","
		if line != margin && display.Width(line+word) > lineWidth {
			p.lines, line = append(p.lines, strings.TrimRight(line, " ")), margin
		}
		line += word + " "
	}
	if line != margin {
		p.lines = append(p.lines, strings.TrimSuffix(line, ", "))
	}
}

// storage words the chunks of a variable and their filters.
func (v variable) storage() string {
	words := v.Filters
	if len(v.Chunks) > 0 {
		lengths := make([]string, len(v.Chunks))
		for i, n := range v.Chunks {
			lengths[i] = strconv.FormatInt(n, 10)
		}
		words = slices.Concat([]string{"chunks " + strings.Join(lengths, "×")}, words)
	}
	return strings.Join(words, ", ")
}
