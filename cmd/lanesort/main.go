// Lanesort sorts numbers, lines and tables on the CPU or a GPU, and measures and checks
// the library's kernels.
//
// Usage:
//
//	lanesort sort [FILE]... -o OUT  sort numbers, lines, CSV, NumPy or raw binary
//	lanesort devices                list GPU adapters and their limits
//	lanesort bench [ROW]...         time sorts beside their peers
//	lanesort probe                  find the best Tuning for this GPU
//	lanesort check KERNEL.wgsl      find races and hangs in your own kernel
//	lanesort widths                 check the kernels at every subgroup width
//	lanesort kernels DIR            write the kernels' finished WGSL
//
// Run "lanesort help COMMAND" for its flags.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

func main() {
	if err := newRootCommand().ExecuteContext(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "lanesort:", cause(err.Error()))
		os.Exit(1)
	}
}

// cause puts a message of the library in the command's terms.
var cause = strings.NewReplacer("lanesort: ", "", "extsort: ", "", "AllowSoftware", "--allow-software").Replace

// show prints a command's result as JSON, or else as text.
func show[T any](command *cobra.Command, asJSON bool, result T, text func(io.Writer) error) error {
	if asJSON {
		return json.NewEncoder(command.OutOrStdout()).Encode(result)
	}
	return text(command.OutOrStdout())
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "lanesort",
		Short:         "Sort numbers, lines and tables on the CPU or a GPU",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(newSortCommand(), newDevicesCommand(), newBenchCommand(), newProbeCommand(), newWidthsCommand(), newCheckCommand(), newKernelsCommand())
	return root
}
