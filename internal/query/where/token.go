package where

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	end        tokenKind = iota
	word                 // a keyword or a bare name
	quotedName           // "odd name"
	text                 // 'text'
	numeral
	symbol
)

type token struct {
	kind tokenKind
	// value is a name or text without its quotes, or a symbol in its SQL spelling.
	value string
	at    int // bytes into the condition
}

// symbols maps each way to write an operator to one of them. Longer ones come first.
var symbols = [][2]string{
	{"<=", "<="}, {">=", ">="}, {"<>", "!="}, {"!=", "!="}, {"==", "="}, {"&&", "and"}, {"||", "or"},
	{"<", "<"}, {">", ">"}, {"=", "="}, {"!", "not"}, {"+", "+"}, {"-", "-"}, {"*", "*"}, {"/", "/"},
	{"(", "("}, {")", ")"}, {"[", "["}, {"]", "]"}, {",", ","}, {".", "."},
}

// slips are characters that people bring from elsewhere, with what to write instead.
var slips = map[rune]string{
	'&': "and", '|': "or", '~': "not", '−': "-", '–': "-", '≤': "<=", '≥': ">=", '≠': "!=",
	'‘': "'", '’': "'", '“': `"`, '”': `"`, '`': `"`,
}

var numeralPattern = regexp.MustCompile(`^([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?`)

func isNamePart(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

// tokenize cuts a condition into tokens, of which the last is the end.
func tokenize(condition string) ([]token, error) {
	var tokens []token
	for rest := condition; ; {
		rest = strings.TrimLeftFunc(rest, isBlank)
		at := len(condition) - len(rest)
		if rest == "" {
			return append(tokens, token{kind: end, at: at}), nil
		}
		next, length, err := firstToken(rest, at)
		if err != nil {
			return nil, err
		}
		tokens, rest = append(tokens, next), rest[length:]
	}
}

// firstToken returns the token that rest starts with, and its length.
func firstToken(rest string, at int) (token, int, error) {
	first, _ := utf8.DecodeRuneInString(rest)
	name := rest[:len(rest)-len(strings.TrimLeftFunc(rest, isNamePart))]
	switch digits := numeralPattern.FindString(rest); {
	case first == '\'':
		return quoted(text, rest, at)
	case first == '"':
		return quoted(quotedName, rest, at)
	case digits != "" && len(name) > len(digits):
		return token{}, 0, faultf(at, "%q is no number: a name that starts with a digit takes double quotes", name)
	case digits != "":
		return token{numeral, digits, at}, len(digits), nil
	case name != "":
		return token{word, name, at}, len(name), nil
	}
	for _, s := range symbols {
		if strings.HasPrefix(rest, s[0]) {
			return token{symbol, s[1], at}, len(s[0]), nil
		}
	}
	if meant, ok := slips[first]; ok {
		return token{}, 0, faultf(at, "%q has no meaning here: write %s", first, meant)
	}
	return token{}, 0, faultf(at, "%q has no meaning here", first)
}

// quoted reads up to the closing quote. As in SQL, a doubled quote stands for itself.
func quoted(kind tokenKind, rest string, at int) (token, int, error) {
	quote := rest[:1]
	for i := 1; i < len(rest); i++ {
		switch {
		case rest[i] != quote[0]:
		case strings.HasPrefix(rest[i+1:], quote):
			i++
		default:
			return token{kind, strings.ReplaceAll(rest[1:i], quote+quote, quote), at}, i + 1, nil
		}
	}
	return token{}, 0, faultf(at, "this quote is never closed")
}
