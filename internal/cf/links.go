package cf

import (
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/value"
)

// A link is a part of an attribute that names other variables.
type link struct {
	key   string // such as "area:", or "" if there is none
	names []string
	// keyIsName says that the key names a variable too, as in "crs: x y".
	keyIsName bool
}

// linkAttrs are the attributes that name other variables (CF 1.11, appendix A).
var linkAttrs = []string{"bounds", "climatology", "grid_mapping", "formula_terms", "coordinates", "cell_measures", "ancillary_variables"}

func linksIn(attrs value.Attrs, attr string) []link {
	text := Text(attrs, attr)
	switch {
	case text == "":
		return nil
	case attr == "bounds" || attr == "climatology" || attr == "grid_mapping" && !strings.Contains(text, ":"):
		return []link{{names: []string{text}}}
	case attr == "coordinates" || attr == "ancillary_variables":
		return []link{{names: strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || r == ',' })}}
	}
	var links []link
	for _, word := range strings.Fields(strings.ReplaceAll(text, ":", ": ")) {
		switch last := len(links) - 1; {
		case strings.HasSuffix(word, ":"):
			links = append(links, link{key: word, keyIsName: attr == "grid_mapping"})
		case last < 0:
			links = append(links, link{names: []string{word}})
		default:
			links[last].names = append(links[last].names, word)
		}
	}
	return links
}

// LinkedNames returns the names of the variables that attributes point to: cell
// bounds, grid mappings, formula terms, coordinates, measures and ancillary data.
func LinkedNames(attrs value.Attrs) []string {
	var names []string
	for _, attr := range linkAttrs {
		for _, l := range linksIn(attrs, attr) {
			if l.keyIsName {
				names = append(names, strings.TrimSuffix(l.key, ":"))
			}
			names = append(names, l.names...)
		}
	}
	return names
}

// Relinked returns attributes that point to variables by the names that rename
// gives them, and no longer to those for which it gives "".
func Relinked(attrs value.Attrs, rename func(name string) string) value.Attrs {
	if !slices.ContainsFunc(LinkedNames(attrs), func(name string) bool { return rename(name) != name }) {
		return attrs
	}
	var relinked value.Attrs
	for _, a := range attrs {
		if slices.Contains(linkAttrs, a.Name) && Text(value.Attrs{a}, a.Name) != "" {
			text, lost := rewritten(linksIn(value.Attrs{a}, a.Name), rename)
			// A term that a formula leaves out would count as zero (CF 1.11, appendix D).
			if text == "" || lost && a.Name == "formula_terms" {
				continue
			}
			a.Value = text
		}
		relinked = append(relinked, a)
	}
	return relinked
}

// rewritten returns the text of links with their new names, and whether some have none.
func rewritten(links []link, rename func(string) string) (text string, lost bool) {
	var words []string
	for _, l := range links {
		var names []string
		for _, name := range l.names {
			if renamed := rename(name); renamed != "" {
				names = append(names, renamed)
			}
		}
		if l.keyIsName {
			l.key = rename(strings.TrimSuffix(l.key, ":")) + ":"
		}
		lost = lost || len(names) < len(l.names)
		if len(names) > 0 && l.key != ":" {
			words = append(append(words, l.key), names...)
		}
	}
	return strings.TrimSpace(strings.Join(words, " ")), lost
}
