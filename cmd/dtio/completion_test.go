package main

import (
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// everyFlag yields each command's name with each of its flags.
func everyFlag(t *testing.T) iter.Seq2[string, *kong.Flag] {
	parser, err := kong.New(new(commands), kong.Vars{"version": ""})
	require.NoError(t, err)
	return func(yield func(string, *kong.Flag) bool) {
		for _, command := range parser.Model.Leaves(true) {
			for _, flag := range slices.Concat(command.AllFlags(true)...) {
				if !yield(command.Name, flag) {
					return
				}
			}
		}
	}
}

func completions(t *testing.T, words ...string) []string {
	return strings.Fields(string(succeed(t, append([]string{"__complete"}, words...)...).stdout))
}

func TestCompletionKnowsEveryFlagAndItsValues(t *testing.T) {
	// The user makes up the values of these, or takes them from elsewhere.
	freeForm := strings.Fields(`around chunks count ignore-attr memory offset range rows sel shape shards slice
		source-column spool-limit title type where`)
	offered := map[string][]string{}
	for command, flag := range everyFlag(t) {
		if offered[command] == nil {
			offered[command] = completions(t, command, "--")
		}
		assert.Contains(t, offered[command], "--"+flag.Name, command)

		values := listedValues(flag.Value)
		if flag.Enum != "" {
			assert.ElementsMatch(t, strings.Split(strings.Trim(flag.Enum, ","), ","), values, flag.Name)
		}
		if !flag.IsBool() && nameLists[flag.Name] == nil && !slices.Contains(freeForm, flag.Name) {
			assert.NotEmpty(t, values, "dtio %s --%s offers no values", command, flag.Name)
		}
	}
	assert.ElementsMatch(t, inputFormats.Names(), completions(t, "info", "--from", ""))
}
