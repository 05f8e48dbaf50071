package main

import (
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// words is a command line, sorted. It lets flags stand between the files of a
// list, and a value begin with a minus, neither of which kong reads by itself.
type words struct {
	command  *kong.Node // the application's own node until a command is named
	flags    []string   // each with its value attached
	operands []string   // the command's name first
	// waiting is the last word's flag, if that lacks its value.
	waiting *kong.Flag
}

func sortWords(app *kong.Application, args []string) words {
	w := words{command: app.Node}
	for i, arg := range args {
		waiting := w.waiting
		w.waiting = nil
		switch {
		case waiting != nil && !looksLikeFlag(arg):
			w.flags[len(w.flags)-1] = "--" + waiting.Name + "=" + arg
		case arg == "--" || w.command.Passthrough:
			w.operands = append(w.operands, args[i:]...)
			return w
		case looksLikeFlag(arg):
			w.flags = append(w.flags, arg)
			if flag := findFlag(w.command, arg); flag != nil && !flag.IsBool() {
				w.waiting = flag
			}
		default:
			named := slices.IndexFunc(app.Children, func(n *kong.Node) bool { return n.Name == arg })
			if named >= 0 && len(w.operands) == 0 {
				w.command = app.Children[named]
			}
			w.operands = append(w.operands, arg)
		}
	}
	return w
}

// looksLikeFlag tells "-n" and "--raw" from "-", "-1" and "-.5:".
func looksLikeFlag(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' && !strings.Contains("0123456789.", arg[1:2])
}

func findFlag(command *kong.Node, word string) *kong.Flag {
	for _, flag := range slices.Concat(command.AllFlags(false)...) {
		if word == "--"+flag.Name || flag.Short != 0 && word == "-"+string(flag.Short) {
			return flag
		}
	}
	return nil
}

// args returns the words in the order that kong needs.
func (w words) args() []string {
	switch {
	case len(w.operands) == 0:
		return w.flags
	case w.waiting != nil: // it must not take an operand for its value
		return slices.Concat(w.operands, w.flags)
	}
	return slices.Concat(w.operands[:1], w.flags, w.operands[1:])
}

// onlyCommandOf leaves the other commands out of the grammar if the first word
// names one. Building them all would take longer than a small job does.
func onlyCommandOf(args []string) kong.Option {
	var others []string
	isNamed := false
	for field := range reflect.TypeFor[commands]().Fields() {
		switch _, isCommand := field.Tag.Lookup("cmd"); {
		case !isCommand:
		case len(args) > 0 && args[0] == strings.ToLower(field.Name) && field.Tag.Get("name") == "":
			isNamed = true
		default:
			others = append(others, field.Name)
		}
	}
	if !isNamed {
		return kong.IgnoreFields()
	}
	return kong.IgnoreFields(`^commands\.(` + strings.Join(others, "|") + ")$")
}

// verbatim takes a word byte for byte. Kong's own way passes it through JSON,
// which would change a file name that is not UTF-8.
var verbatim = kong.KindMapper(reflect.String, kong.MapperFunc(func(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("text")
	if err == nil {
		target.SetString(token.String())
	}
	return err
}))
