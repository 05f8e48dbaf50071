package datatype

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A SyntaxError says where in its text a type is wrong. If a constructor
// refused its arguments there, Err wraps [ErrInvalid] or [ErrOverflow].
type SyntaxError struct {
	Line, Column int // from 1; columns count characters
	Err          error
}

// Error returns the place and the cause.
func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %v", e.Line, e.Column, e.Err)
}

// Unwrap returns the cause.
func (e *SyntaxError) Unwrap() error { return e.Err }

// A scanner splits the notation into tokens. After its first error it reads
// nothing more, and its methods return zero values.
type scanner struct {
	text string
	pos  int
	err  error
}

func inWord(c rune) bool {
	return c == '_' || unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark)
}

func (s *scanner) fail(pos int, err error) {
	if s.err != nil {
		return
	}
	before := s.text[:pos]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	s.err = &SyntaxError{strings.Count(before, "\n") + 1, utf8.RuneCountInString(line) + 1, err}
	s.pos = len(s.text)
}

// expected fails at the token that starts at pos.
func (s *scanner) expected(pos int, what string) {
	if s.err != nil {
		return
	}
	found := "the end of the text"
	if pos < len(s.text) {
		_, size := utf8.DecodeRuneInString(s.text[pos:])
		s.pos = pos
		s.word()
		found = fmt.Sprintf("%.40q", s.text[pos:max(s.pos, pos+size)])
	}
	s.fail(pos, fmt.Errorf("expected %s, found %s", what, found))
}

// next skips white space and returns where the next token starts.
func (s *scanner) next() int {
	if s.pos < len(s.text) && s.text[s.pos]-'!' > '~'-'!' {
		s.pos = len(s.text) - len(strings.TrimLeftFunc(s.text[s.pos:], unicode.IsSpace))
	}
	return s.pos
}

func (s *scanner) peek(c byte) bool { return s.next() < len(s.text) && s.text[s.pos] == c }

func (s *scanner) accept(c byte) bool {
	found := s.peek(c)
	if found {
		s.pos++
	}
	return found
}

func (s *scanner) expect(c byte) {
	if !s.accept(c) {
		s.expected(s.pos, strconv.Quote(string(c)))
	}
}

// list reads items up to the closing bracket. A comma may follow the last.
func (s *scanner) list(opening, closing byte, item func()) {
	s.expect(opening)
	for s.err == nil && !s.accept(closing) {
		if item(); !s.accept(',') && !s.peek(closing) {
			s.expected(s.pos, fmt.Sprintf(`"," or "%c"`, closing))
		}
	}
}

func (s *scanner) word() string {
	start := s.next()
	s.pos = len(s.text) - len(strings.TrimLeftFunc(s.text[start:], inWord))
	return s.text[start:s.pos]
}

// keyword reads one of the names, in any case, and returns its index.
func (s *scanner) keyword(names []string) int {
	start := s.next()
	i := slices.Index(names, strings.ToLower(s.word()))
	if i < 0 {
		s.expected(start, strings.Join(names, " or "))
	}
	return i
}

// name reads a word or a string in Go's quotes.
func (s *scanner) name() string {
	start := s.next()
	if quoted, err := strconv.QuotedPrefix(s.text[start:]); err == nil && quoted[0] == '"' {
		s.pos += len(quoted)
		name, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
		return name
	}
	name := s.word()
	if name == "" {
		s.expected(start, "a field name")
	}
	return strings.Clone(name)
}

func (s *scanner) integer() int64 {
	start := s.next()
	end := start
	if s.peek('-') || s.peek('+') {
		end++
	}
	for end < len(s.text) && s.text[end]-'0' <= 9 {
		end++
	}
	s.pos = end
	n, err := strconv.ParseInt(s.text[start:end], 10, 64)
	if errors.Is(err, strconv.ErrRange) {
		s.fail(start, fmt.Errorf("%.40s %w", s.text[start:end], ErrOverflow))
	} else if err != nil {
		s.expected(start, "an integer")
	}
	return n
}

func (s *scanner) integers() []int64 {
	var values []int64
	if end := strings.IndexByte(s.text[s.pos:], ']'); end > 0 {
		// Sizing the slice first keeps a long list from being copied as it grows.
		values = make([]int64, 0, strings.Count(s.text[s.pos:s.pos+end], ",")+1)
	}
	s.list('[', ']', func() { values = append(values, s.integer()) })
	return values
}
