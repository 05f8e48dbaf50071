package display

import (
	"fmt"
	"strconv"
	"strings"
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
