// Dtio looks into scientific files, and converts them to Parquet, Arrow, CSV
// and each other. It reads NetCDF, HDF5, Zarr, FITS, Parquet, Arrow, NumPy, Fortran
// unformatted and raw files, on disk or by URL. It also packs and unpacks bytes by
// MPI datatypes.
//
// Usage:
//
//	dtio info    IN                    what the file holds
//	dtio head    IN... [SELECTION]     its first rows
//	dtio stats   IN... [SELECTION]     count, nulls, min, max, mean and sum
//	dtio plot    IN... OUT.png [SELECTION]
//	dtio convert IN... OUT [SELECTION]
//	dtio type    TYPE                  a datatype's bounds, blocks or picture
//	dtio pack    IN OUT --type TYPE
//	dtio unpack  IN OUT --type TYPE
//	dtio verify  FILE...
//
// "dtio COMMAND --help" gives the flags and examples. The exit status is 0, 1
// for a failure, or 2 for wrong usage.
package main

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/dtio/dtio/internal/display"
)

// commands is the grammar of the command line.
type commands struct {
	Quiet      bool             `short:"q" help:"Print no notes and no progress bar, only results and errors."`
	SpoolLimit byteCount        `placeholder:"BYTES" help:"Most that temporary files may take, as for a piped or compressed input (default 32GiB)."`
	Memory     byteCount        `placeholder:"BYTES" help:"The budget for buffers (default 128MiB)."`
	Version    kong.VersionFlag `help:"Print the version."`
	remoteFlags

	Info       infoCommand       `cmd:"" help:"List a file's dimensions, variables and attributes."`
	Head       headCommand       `cmd:"" help:"Print the first rows."`
	Stats      statsCommand      `cmd:"" help:"Summarise each variable or column."`
	Plot       plotCommand       `cmd:"" help:"Draw a heat map or a line as a PNG."`
	Convert    convertCommand    `cmd:"" help:"Write a selection in another format."`
	Type       typeCommand       `cmd:"" help:"Describe an MPI datatype."`
	Pack       packCommand       `cmd:"" help:"Gather the values that a datatype picks from a file."`
	Unpack     unpackCommand     `cmd:"" help:"Scatter packed values to their places in a file."`
	Verify     verifyCommand     `cmd:"" help:"Check every byte of a checkpoint or a FITS file."`
	Completion completionCommand `cmd:"" help:"Print the script that completes dtio's words in a shell."`
	Complete   completeCommand   `cmd:"" hidden:"" name:"__complete" passthrough:""`
}

const description = `Look into NetCDF, HDF5, Zarr, FITS, Parquet, NumPy, Fortran and raw files, on disk or by URL. Select, filter, average and plot their values, and convert them to Parquet, Arrow, CSV, NetCDF, Zarr or FITS.

Examples:

	dtio info sst.nc
	dtio plot sst.nc sst.png --var sst --slice time=0
	dtio convert sst.nc tropics.parquet --var sst --sel lat=-15:15
	dtio convert 'sst_*.nc' climate.nc --var sst --mean time --by month`

func main() {
	if os.Getenv("GOGC") == "" {
		paceCollector(slices.Contains(os.Args, "convert"))
	}
	ctx, leave := watchSignals()
	leave(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run carries out one command line and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &console{stdin: stdin, stdout: stdout, stderr: stderr, said: map[string]bool{}, secrets: secretsOf(args)}
	if slices.Equal(args, []string{"--version"}) { // building the grammar takes longer than all the rest
		return c.report(ctx, c.print(version()))
	}
	var line commands
	answered := false // by --help or --version
	parser, err := kong.New(&line, kong.Name("dtio"), kong.Description(description),
		kong.Vars{"version": version()},
		kong.Writers(stdout, stderr),
		kong.Exit(func(int) { answered = true }),
		verbatim, onlyCommandOf(args),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true, WrapUpperBound: 100}),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(c))
	if err != nil {
		return c.report(ctx, err)
	}
	if len(args) == 0 {
		parser.Stdout = stderr
		_, _ = parser.Parse([]string{"--help"})
		return exitUsage
	}
	if args[0] == "help" {
		args = slices.Concat(args[1:], []string{"--help"})
	}
	words := sortWords(parser.Model, args)
	parsed, err := parser.Parse(words.args())
	switch {
	case answered:
		return exitOK
	case err != nil:
		return c.report(ctx, explainParseError(err, words))
	}
	c.quiet, c.spoolLimit, c.memory = line.Quiet, int64(line.SpoolLimit), int64(line.Memory)
	c.remote = line.client(c)
	defer c.remote.CloseIdleConnections()
	c.startProgress()
	return c.report(ctx, parsed.Run())
}

// A byteCount is a flag's number of bytes, which may have a unit.
type byteCount int64

func (b *byteCount) UnmarshalText(text []byte) error {
	n, err := display.ParseBytes(strings.TrimSpace(string(text)))
	*b = byteCount(n)
	return err
}
