package where

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
)

// An Error is a fault at one place in a condition. It is an [errkind.ErrSelection].
type Error struct {
	condition string
	at        int // bytes
	cause     string
	columns   []string // that the condition may name, if they are known
}

func faultf(at int, format string, args ...any) error {
	return &Error{at: at, cause: fmt.Sprintf(format, args...)}
}

// placed tells a fault the condition that it lies in.
func placed(err error, condition string, columns []string) error {
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.condition, fault.columns = condition, columns
	}
	return err
}

func (e *Error) Error() string {
	place := "at its end"
	if e.at < len(e.condition) {
		place = fmt.Sprintf("at character %d", utf8.RuneCountInString(e.condition[:e.at])+1)
	}
	message := fmt.Sprintf("the condition, %s: %s", place, e.cause)
	if e.columns != nil {
		message += "; the columns are " + display.Names(e.columns)
	}
	return message
}

func (e *Error) Unwrap() error { return errkind.ErrSelection }

// Pointer returns two lines for a terminal: the condition around the fault, and a
// caret under it.
func (e *Error) Pointer() []string {
	const around = 50 // characters
	before, after := []rune(e.condition[:e.at]), []rune(e.condition[e.at:])
	if len(before) > around {
		before = append([]rune("…"), before[len(before)-around:]...)
	}
	if len(after) > around {
		after = append(after[:around], '…')
	}
	start := display.Escape(string(before))
	return []string{start + display.Escape(string(after)), strings.Repeat(" ", display.Width(start)) + "^"}
}
