package manual

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A Step is one example, as a line for the shell.
type Step struct {
	Command string
	// Output is what the page shows it to print, on both streams. If the page shows
	// nothing, it may print anything.
	Output string
	Status string // its exit status, as "echo $?" prints it
}

// Steps returns the page's examples in order, and adds those in Go to programs.
// The fragments of Go on a page are one example, which stands where the last does.
// The commands in tables come after all the blocks.
func (p Page) Steps(t testing.TB, programs *Programs) (steps []Step) {
	var fragments []string
	fragmentsAt := 0
	for _, block := range p.Blocks() {
		switch block.Language {
		case "console":
			steps = append(steps, transcriptSteps(t, block.Text)...)
		case "sh":
			for line := range strings.Lines(joinContinued(block.Text)) {
				steps = append(steps, Step{Command: strings.TrimSpace(line), Status: "0"})
			}
		case "sql":
			steps = append(steps, duckDBStep(block.Text))
		case "go":
			switch name := packageName(block.Text); name {
			case "":
				fragments, fragmentsAt = append(fragments, block.Text), len(steps)
			case "main":
				steps = append(steps, programs.addMain(p.Path, block.Text))
			default:
				programs.addFormat(name, block.Text)
			}
		}
	}
	if fragments != nil {
		steps = slices.Insert(steps, fragmentsAt, programs.addFragments(t, p.Path, fragments))
	}
	for _, row := range commandInRow.FindAllStringSubmatch(p.Prose(), -1) {
		steps = append(steps, Step{Command: "cd testdata && " + row[1], Status: "0"})
	}
	return steps
}

// commandInRow finds a row of a table whose last cell is nothing but a command.
var commandInRow = regexp.MustCompile("(?m)\\| `(dtio [^`]*)` \\|$")

func joinContinued(lines string) string { return strings.ReplaceAll(lines, "\\\n", "") }

func transcriptSteps(t testing.TB, transcript string) (steps []Step) {
	commands, found := strings.CutPrefix(joinContinued(transcript), "$ ")
	if !found {
		t.Fatalf("this transcript does not start with a command:\n%s", transcript)
	}
	for part := range strings.SplitSeq(commands, "\n$ ") {
		command, output, _ := strings.Cut(part, "\n")
		if command == "echo $?" {
			steps[len(steps)-1].Status = strings.TrimSpace(output)
		} else {
			steps = append(steps, Step{command, output, "0"})
		}
	}
	return steps
}

func duckDBStep(query string) Step {
	quoted := "'" + strings.ReplaceAll(query, "'", `'\''`) + "'"
	return Step{Command: `"$DTIO_PYTHON" -c 'import duckdb, sys; duckdb.sql(sys.argv[1]).execute()' ` + quoted, Status: "0"}
}
