package model

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dtio/dtio/internal/value"
)

// rangeWatches follows the valid range of each variable that is read, by the note
// that is due if the range hides every value.
type rangeWatches struct {
	mu     sync.Mutex
	byNote map[string]*value.RangeWatch
}

// hiddenNote returns the note that is due if the array's valid range hides every
// value, or "" if it has no such range.
func (a *Array) hiddenNote(coding value.Coding) string {
	if len(coding.RangeAttrs) == 0 {
		return ""
	}
	return fmt.Sprintf("%s: every value that was read is missing, because it lies outside %s; --ignore-attr %s sets that aside",
		a.label, strings.Join(coding.RangeAttrs, " and "), strings.Join(coding.RangeAttrs, ","))
}

func (ws *rangeWatches) watch(note string) *value.RangeWatch {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.byNote == nil {
		ws.byNote = map[string]*value.RangeWatch{}
	}
	if ws.byNote[note] == nil {
		ws.byNote[note] = new(value.RangeWatch)
	}
	return ws.byNote[note]
}

// notes returns those that are due.
func (ws *rangeWatches) notes() (due []string) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for note, w := range ws.byNote {
		if w.HidEverything() {
			due = append(due, note)
		}
	}
	slices.Sort(due)
	return due
}
