package fits

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/value"
)

// header is the cards of one HDU, in order.
type header struct {
	cards  []card
	values map[string]any  // of the first card with each keyword
	unused map[string]card // a card of each keyword that has no value, or differs from the first
}

// readHeader reads the header at an offset, and returns the offset of its data.
// It reads at most budget bytes.
func readHeader(file io.ReaderAt, size, offset, budget int64) (*header, int64, error) {
	var lines []string
	buffer := make([]byte, blockSize)
	for at := offset; at < size; at += blockSize {
		if at-offset >= budget {
			return nil, 0, errkind.Errorf(errkind.ErrUnsupported,
				"the headers exceed the limit of %d MiB each or %d MiB in all", maxHeaderBytes>>20, maxAllHeaderBytes>>20)
		}
		buffer = buffer[:min(blockSize, size-at)]
		if n, err := file.ReadAt(buffer, at); n < len(buffer) {
			return nil, 0, fmt.Errorf("reading the header at byte %d: %w", at, err)
		}
		block := string(buffer)
		for i := 0; i+cardSize <= len(block); i += cardSize {
			line := block[i : i+cardSize]
			if strings.TrimRight(line[:8], " \x00") == "END" && line[8] != '=' {
				return newHeader(lines), at + blockSize, nil
			}
			if strings.ContainsFunc(strings.TrimRight(line[:8], "\x00"), isControl) {
				return nil, 0, errkind.Errorf(errkind.ErrMalformed,
					"the header has no END card, or is damaged: byte %d starts %q, which is no keyword", at+int64(i), line[:8])
			}
			lines = append(lines, line)
		}
	}
	return nil, 0, errkind.Errorf(errkind.ErrTruncated, "the file ends at byte %d, before the header's END card: it is truncated", size)
}

func isControl(r rune) bool { return r < ' ' && r != '\t' }

func newHeader(lines []string) *header {
	cards := make([]card, 0, len(lines))
	for len(lines) > 0 {
		c := parseCard(lines[0])
		lines = lines[1:]
		if text, ok := c.value.(string); ok && !c.commentary {
			c.value, lines = joinContinued(text, lines)
		}
		if c.key != "" || c.value != "" {
			cards = append(cards, c)
		}
	}
	return headerOf(cards)
}

func headerOf(cards []card) *header {
	h := &header{cards: cards, values: make(map[string]any, len(cards)), unused: map[string]card{}}
	for _, c := range cards {
		if first, seen := h.values[c.key]; !seen && !c.commentary {
			h.values[c.key] = c.value
		} else if c.commentary || fmt.Sprint(first) != fmt.Sprint(c.value) {
			h.unused[c.key] = c
		}
	}
	return h
}

// joinContinued appends the CONTINUE cards that follow a string ending in "&"
// (FITS 4.0, section 4.2.1.2), and returns the lines after them.
func joinContinued(part string, lines []string) (string, []string) {
	var whole strings.Builder
	for len(lines) > 0 && strings.HasSuffix(part, "&") && strings.HasPrefix(lines[0], "CONTINUE") {
		next, ok := newCard("", lines[0][8:]).value.(string)
		if !ok {
			break
		}
		whole.WriteString(part[:len(part)-1])
		part, lines = next, lines[1:]
	}
	return strings.TrimRight(whole.String()+part, " "), lines
}

// text returns a keyword's value as text, or "" if it has none.
func (h *header) text(key string) string {
	if h.values[key] == nil {
		return ""
	}
	return clean(strings.TrimSpace(fmt.Sprint(h.values[key])))
}

// integer returns the value of a keyword that must be there.
func (h *header) integer(key string) (int64, error) {
	if h.values[key] == nil {
		return 0, errkind.Errorf(errkind.ErrMalformed, "the header lacks the required keyword %s", key)
	}
	n, ok := asInteger(h.values[key])
	if !ok {
		return 0, errkind.Errorf(errkind.ErrMalformed, "%s is %q, which is not a 64-bit integer", key, h.text(key))
	}
	return n, nil
}

// count is integer for a keyword that cannot be negative.
func (h *header) count(key string) (int64, error) {
	n, err := h.integer(key)
	if n < 0 {
		return 0, errkind.Errorf(errkind.ErrMalformed, "%s is %d, and cannot be negative", key, n)
	}
	return n, err
}

// countOr is count for a keyword that may be absent.
func (h *header) countOr(key string, absent int64) (int64, error) {
	if h.values[key] == nil {
		return absent, nil
	}
	return h.count(key)
}

// realOr returns the value of a numeric keyword that may be absent.
func (h *header) realOr(key string, absent float64) (float64, error) {
	if h.text(key) == "" {
		return absent, nil
	}
	x, ok := asReal(h.values[key])
	if !ok {
		return 0, errkind.Errorf(errkind.ErrMalformed, "%s is %q, which is not a number", key, h.text(key))
	}
	return x, nil
}

// attrs returns cards as attributes. The lines of commentary that share a
// keyword make one attribute, and of other repeated keywords the first counts.
func attrs(cards []card) value.Attrs {
	var list value.Attrs
	places := map[string]int{}
	for _, c := range cards {
		name := clean(cmp.Or(c.key, "COMMENT"))
		i, seen := places[name]
		if !seen {
			i, places[name] = len(list), len(list)
			list = append(list, value.Attr{Name: name, Comment: clean(c.comment)})
		}
		lines, isCommentary := list[i].Value.([]string)
		if c.commentary && (isCommentary || !seen) {
			list[i].Value = append(lines, clean(c.value.(string)))
		} else if !seen {
			list[i].Value = attrValue(c.value)
		}
	}
	return list
}

func attrValue(value any) any {
	switch v := value.(type) {
	case string:
		return clean(v)
	case bool:
		return []bool{v}
	case int64:
		return []int64{v}
	case uint64:
		return []uint64{v}
	case float64:
		return []float64{v}
	case complex128:
		return []complex128{v}
	}
	return nil
}

// clean makes UTF-8 of header text, which should be ASCII but often is not.
func clean(text string) string { return value.UTF8([]byte(text)) }
