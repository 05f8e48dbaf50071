package display

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// MaxListed is the most names that one message lists.
const MaxListed = 40

// Name returns a name for a message: as it is, unless it would be unclear or
// would act on a terminal without quotes.
func Name(name string) string {
	quoted := strconv.Quote(name)
	if name == "" || strings.Contains(name, ",") || len(quoted) != len(name)+2 {
		return quoted
	}
	return name
}

// Names joins names for a message.
func Names(names []string) string {
	shown := make([]string, 0, MaxListed)
	for _, name := range names[:min(len(names), MaxListed)] {
		shown = append(shown, Name(name))
	}
	list := strings.Join(shown, ", ")
	if rest := len(names) - len(shown); rest > 0 {
		list += fmt.Sprintf(" and %d more", rest)
	}
	return list
}

// NearestName returns the one of names that name is most likely a slip for, or "".
func NearestName(name string, names []string) (best string) {
	least := min(len(name)/3+2, len(name), 4)
	for _, candidate := range names {
		if max(len(candidate)-len(name), len(name)-len(candidate)) >= least {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); d < least {
			best, least = candidate, d
		}
	}
	return best
}
