package manual

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

const (
	module = "github.com/dtio/dtio/"
	// launcher is the package that holds all the examples. It exists only in a build's overlay.
	launcher = "internal/manual-example"
)

// importable lists the packages that a fragment may name.
var importable = []string{
	"bytes", "context", "errors", "fmt", "io", "io/fs", "os", "path/filepath", "strings", "time",
	strings.TrimSuffix(module, "/"), module + "checkpoint", module + "comm", module + "datatype",
	module + "fileview", module + "mmapio", module + "remote", module + "segment", module + "formats",
	module + "formats/arrowio", module + "formats/fits", module + "formats/netcdf", module + "formats/npy",
	module + "formats/zarr", module + "internal/input",
}

// Programs gathers examples in Go into one program, since linking takes far
// longer than compiling or running them. The zero value is ready for use.
type Programs struct {
	sources  map[string]string // by the folder of their package
	examples []string          // folders of packages that have a function Main
	formats  []string          // import paths of the packages that pages define
}

var packageClause = regexp.MustCompile(`(?m)^package (\w+)$`)

// packageName returns the package of a whole file, or "" for a fragment.
func packageName(code string) string {
	match := packageClause.FindStringSubmatch(code)
	if match == nil {
		return ""
	}
	return match[1]
}

func (p *Programs) add(folder, source string) {
	if p.sources == nil {
		p.sources = map[string]string{}
	}
	p.sources[folder] = source
}

// addFormat lays a package where a contributor would, under formats.
func (p *Programs) addFormat(name, source string) {
	p.add("formats/"+name, source)
	p.formats = append(p.formats, module+"formats/"+name)
}

func (p *Programs) addMain(page, source string) Step {
	return p.addExample(page, packageClause.ReplaceAllString(source, "package example")+"\nfunc Main() { main() }\n")
}

// addExample names the package after the page, so that the compiler's errors do too.
func (p *Programs) addExample(page, source string) Step {
	folder := fmt.Sprintf("%s/%s-%d", launcher, strings.TrimSuffix(page, ".md"), len(p.examples))
	p.add(folder, source)
	p.examples = append(p.examples, folder)
	return Step{Command: path.Base(launcher) + " " + folder, Output: shownOutput(source), Status: "0"}
}

var outputComment = regexp.MustCompile(`// Output:\n((?://.*\n)+)`)

func shownOutput(source string) string {
	var output strings.Builder
	for _, match := range outputComment.FindAllStringSubmatch(source, -1) {
		for line := range strings.Lines(match[1]) {
			output.WriteString(strings.TrimPrefix(strings.TrimPrefix(line, "//"), " "))
		}
	}
	return output.String()
}

// addFragments makes one function of a page's fragments. Each lies within the
// scope of the one before, and so may use its variables or declare them again.
func (p *Programs) addFragments(t testing.TB, page string, fragments []string) Step {
	var body strings.Builder
	named := map[string]bool{"context": true}
	for _, fragment := range fragments {
		body.WriteString("{\n" + completed(t, fragment, named))
	}
	var imports strings.Builder
	for _, importPath := range slices.Concat(importable, p.formats) {
		if named[path.Base(importPath)] {
			fmt.Fprintf(&imports, "import %q\n", importPath)
		}
	}
	return p.addExample(page, fmt.Sprintf(`package example
%s
func Main() {
	if err := run(context.Background()); err != nil {
		panic(err)
	}
}

func run(ctx context.Context) (err error) {
%s%s
return nil
}
`, &imports, &body, strings.Repeat("}", len(fragments))))
}

// completed returns a fragment with what a page leaves out: a test of each error,
// and a use of each variable. It adds the names that stand before a dot to named.
func completed(t testing.TB, fragment string, named map[string]bool) string {
	const prefix = "package p; func _() {\n"
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", prefix+fragment+"}", parser.SkipObjectResolution)
	require.NoError(t, err, fragment)
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			named[fmt.Sprint(selector.X)] = true
		}
	}
	for _, statement := range slices.Backward(file.Decls[0].(*ast.FuncDecl).Body.List) {
		assignment, ok := statement.(*ast.AssignStmt)
		if !ok {
			continue
		}
		end := positions.Position(assignment.End()).Offset - len(prefix)
		fragment = fragment[:end] + usesOf(assignment.Lhs) + fragment[end:]
	}
	return fragment
}

func usesOf(targets []ast.Expr) (code string) {
	for _, target := range targets {
		switch variable, ok := target.(*ast.Ident); {
		case !ok || variable.Name == "_":
		case variable.Name == "err":
			code += "; if err != nil { return err }"
		default:
			code += "; _ = " + variable.Name
		}
	}
	return code
}

func (p *Programs) launcherSource() string {
	var imports, cases strings.Builder
	for i, folder := range p.examples {
		fmt.Fprintf(&imports, "import e%d %q\n", i, module+folder)
		fmt.Fprintf(&cases, "%q: e%d.Main,\n", folder, i)
	}
	return fmt.Sprintf("package main\nimport \"os\"\n%s\nfunc main() { map[string]func(){\n%s}[os.Args[1]]() }\n", &imports, &cases)
}

// Build returns a folder for the PATH. It holds the program that runs the steps in
// Go, and those of the folder examples. Each source first passes through local.
func (p *Programs) Build(t testing.TB, local *strings.Replacer) (bin string) {
	p.add(launcher, p.launcherSource())
	scratch, bin := t.TempDir(), t.TempDir()
	replace := map[string]string{}
	for i, folder := range slices.Sorted(maps.Keys(p.sources)) {
		file := filepath.Join(scratch, strconv.Itoa(i)+"-"+path.Base(folder)+".go")
		require.NoError(t, os.WriteFile(file, []byte(local.Replace(p.sources[folder])), 0o666))
		replace[filepath.Join(shared.Root(), folder, "example.go")] = file
	}
	overlay := filepath.Join(scratch, "overlay.json")
	description, err := json.Marshal(map[string]any{"Replace": replace})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(overlay, description, 0o666))

	build := exec.CommandContext(t.Context(), "go", "build", "-overlay", overlay, "-buildvcs=false", "-ldflags=-s",
		"-o", bin, "./"+launcher, "./examples/...")
	build.Dir = shared.Root()
	printed, err := build.CombinedOutput()
	require.NoError(t, err, "%s", printed)
	return bin
}
