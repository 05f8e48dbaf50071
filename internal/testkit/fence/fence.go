// Package fence gives tests memory beside which any access faults, so that they
// see assembly read or write out of bounds.
package fence

// Edge returns n bytes of pages that touch the fence after them, or else the one before.
func Edge(pages []byte, n int, atEnd bool) []byte {
	if atEnd {
		return pages[len(pages)-n:]
	}
	return pages[:n:n]
}
