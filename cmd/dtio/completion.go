package main

import (
	"context"
	"embed"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/dtio/dtio/internal/display"
)

//go:embed completion
var completionScripts embed.FS

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" values:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (completionCommand) Help() string {
	return `Completes commands, flags, their values, and the names of a file's groups, variables, columns and dimensions.

Examples:

	source <(dtio completion bash)    # in ~/.bashrc
	source <(dtio completion zsh)     # in ~/.zshrc, after compinit
	dtio completion fish > ~/.config/fish/completions/dtio.fish`
}

func (cmd *completionCommand) Run(c *console) error {
	script, err := completionScripts.ReadFile("completion/dtio." + cmd.Shell)
	if err == nil {
		_, err = c.stdout.Write(script)
	}
	return err
}

// completeCommand is what the scripts call. It prints the words that the last
// of its arguments may become. Where it prints none, the shell offers files.
type completeCommand struct {
	Words []string `arg:"" optional:""`
}

func (cmd *completeCommand) Run(ctx context.Context, c *console, line *kong.Context) error {
	if len(cmd.Words) == 0 {
		return nil
	}
	w, typed := sortWords(line.Model, cmd.Words[:len(cmd.Words)-1]), cmd.Words[len(cmd.Words)-1]
	kept := 0 // the bytes of typed that are complete
	if name, _, ok := strings.Cut(typed, "="); ok && w.waiting == nil {
		w.waiting, kept = findFlag(w.command, name), len(name)+1
	}
	if w.waiting != nil && w.waiting.IsSlice() {
		kept = max(kept, strings.LastIndex(typed, ",")+1)
	}
	var matches []string
	for _, word := range c.candidates(ctx, w, typed) {
		if strings.HasPrefix(word, typed[kept:]) && display.Escape(word) == word {
			matches = append(matches, typed[:kept]+word)
		}
	}
	return c.print(matches...)
}

func (c *console) candidates(ctx context.Context, w words, typed string) (names []string) {
	switch {
	case w.waiting != nil:
		return append(listedValues(w.waiting.Value), c.namesInFile(ctx, w)...)
	case strings.HasPrefix(typed, "-"):
		for _, flag := range slices.Concat(w.command.AllFlags(true)...) {
			names = append(names, "--"+flag.Name)
		}
	case len(w.operands) == 0:
		for _, command := range w.command.Leaves(true) {
			names = append(names, command.Name)
		}
	case len(w.operands) <= len(w.command.Positional):
		return listedValues(w.command.Positional[len(w.operands)-1])
	}
	return names
}

func listedValues(v *kong.Value) []string {
	return strings.FieldsFunc(v.Tag.Get("values"), func(r rune) bool { return r == ',' })
}
