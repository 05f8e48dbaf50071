package errkind

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Setting is something that a user can choose to get past an error. The
// library knows it as an option and the command as a flag, so a message names
// neither: it carries a Hint, which the command words with its flag.
type Setting string

// A Hint is an error with a way out. The command prints it as
// "MESSAGE; --SETTING EFFECT", such as "…; --spool-limit raises it".
type Hint struct {
	Err     error
	Setting Setting // the flag's long name, with any value: "from raw"
	Effect  string
}

func (h *Hint) Error() string { return h.Err.Error() }
func (h *Hint) Unwrap() error { return h.Err }

// WithHint adds a way out to err, unless err is nil.
func WithHint(err error, setting Setting, effect string) error {
	if err == nil {
		return nil
	}
	return &Hint{err, setting, effect}
}

// Explain words an error for the command: its message, and then the flags that
// would get past it.
func Explain(err error) string {
	message := err.Error()
	var hints []string
	for hint, ok := errors.AsType[*Hint](err); ok; hint, ok = errors.AsType[*Hint](hint.Err) {
		hints = append(hints, strings.TrimSpace(fmt.Sprintf("--%s %s", hint.Setting, hint.Effect)))
	}
	for _, hint := range slices.Backward(slices.Compact(hints)) {
		message += "; " + hint
	}
	return message
}
