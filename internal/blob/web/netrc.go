package web

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// A netrc holds the login of each machine. The file's "default" entry is left
// out, since it would go to any host that a server redirects to.
type netrc map[string]netrcEntry

type netrcEntry struct{ login, password string }

// readNetrc reads $NETRC, or else the file in the home folder, if there is one.
func readNetrc() netrc {
	paths := []string{os.Getenv("NETRC")}
	if home, err := os.UserHomeDir(); err == nil && paths[0] == "" {
		paths = []string{filepath.Join(home, ".netrc"), filepath.Join(home, "_netrc")}
	}
	for _, path := range paths {
		if text, err := os.ReadFile(path); err == nil {
			return parseNetrc(string(text))
		}
	}
	return nil
}

func parseNetrc(text string) netrc {
	entries, machine := netrc{}, ""
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	for text != "" {
		var keyword, value string
		keyword, text = nextWord(text)
		switch {
		case strings.HasPrefix(keyword, "#"):
			_, text, _ = strings.Cut(text, "\n")
			continue
		case keyword == "macdef": // a macro ends at an empty line
			_, text, _ = strings.Cut(text, "\n\n")
			continue
		case keyword == "default":
			machine = ""
			continue
		}
		value, text = nextWord(text)
		entry := entries[machine]
		switch keyword {
		case "machine":
			machine = strings.ToLower(value)
			if _, repeated := entries[machine]; repeated {
				machine = "" // the first entry counts
			}
			continue
		case "login":
			entry.login = value
		case "password":
			entry.password = value
		}
		entries[machine] = entry
	}
	delete(entries, "")
	return entries
}

// nextWord takes a word off text. As in curl, it may be quoted, with backslashes.
func nextWord(text string) (word, rest string) {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	if !strings.HasPrefix(text, `"`) {
		if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
			return text[:end], text[end:]
		}
		return text, ""
	}
	var unquoted strings.Builder
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			return unquoted.String(), text[i+1:]
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		unquoted.WriteByte(text[i])
	}
	return unquoted.String(), ""
}

func (n netrc) find(u *url.URL) (netrcEntry, bool) {
	if entry, ok := n[strings.ToLower(u.Host)]; ok {
		return entry, true
	}
	entry, ok := n[strings.ToLower(u.Hostname())]
	return entry, ok
}
