package manual

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestATranscriptGivesOutputsAndStatuses(t *testing.T) {
	steps := transcriptSteps(t, "$ one \\\ntwo\n$ three\nwrong\n$ echo $?\n1\n")
	assert.Equal(t, []Step{{"one two", "", "0"}, {"three", "wrong", "1"}}, steps)
}

func TestAFragmentTestsEachError(t *testing.T) {
	named := map[string]bool{}
	code := completed(t, "f, err := os.Open(name) // and fmt.Println\n", named)
	assert.Equal(t, "f, err := os.Open(name); _ = f; if err != nil { return err } // and fmt.Println\n", code)
	assert.Equal(t, map[string]bool{"os": true}, named)
}

func TestTheOutputsOfFragmentsAreJoined(t *testing.T) {
	assert.Equal(t, "a\n\nb\n", shownOutput("f()\n// Output:\n// a\n//\ng()\n// Output:\n// b\n"))
}
