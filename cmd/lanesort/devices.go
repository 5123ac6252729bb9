package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/lanesort/lanesort/gpu"
)

// An inventory is what this machine can sort on.
type inventory struct {
	CPUWorkers int               `json:"cpuWorkers"`
	Runtimes   []runtimeAdapters `json:"runtimes"`
}

type runtimeAdapters struct {
	Runtime  string        `json:"runtime"`
	Adapters []gpu.Adapter `json:"adapters,omitempty"`
	Problem  string        `json:"problem,omitempty"` // why there are none
}

func newDevicesCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "devices",
		Short: "List each runtime's GPU adapters and their limits",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			found, err := takeInventory()
			if err != nil {
				return err
			}
			return show(command, asJSON, found, found.print)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func takeInventory() (inventory, error) {
	found := inventory{CPUWorkers: runtime.GOMAXPROCS(0)}
	for _, r := range []gpu.Runtime{gpu.Native, gpu.Bundled} {
		adapters, err := gpu.Adapters(r)
		entry := runtimeAdapters{Runtime: r.String(), Adapters: adapters}
		if errors.Is(err, gpu.ErrNoAdapter) {
			entry.Problem = cause(err.Error())
		} else if err != nil {
			return found, err
		}
		found.Runtimes = append(found.Runtimes, entry)
	}
	return found, nil
}

func (found inventory) print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "cpu: %d workers\n", found.CPUWorkers)
	for _, r := range found.Runtimes {
		if r.Problem != "" {
			fmt.Fprintf(w, "\n%s runtime: %s\n", r.Runtime, r.Problem)
		}
		for _, a := range r.Adapters {
			fmt.Fprintf(w, "\n%s runtime: %s\n  driver\t%s, %s\n", r.Runtime, a.Name, a.Backend, a.Driver)
			if a.Software {
				fmt.Fprint(w, "  software\tyes; used only with --allow-software\n")
			}
			fmt.Fprintf(w, "  subgroups\t%s\n", describeSubgroups(a.SubgroupMin, a.SubgroupMax))
			fmt.Fprintf(w, "  workgroup\t%d invocations, %d KiB\n", a.WorkgroupSize, a.WorkgroupBytes>>10)
			fmt.Fprintf(w, "  dispatch\t%d workgroups\n  binding\t%d bytes\n", a.DispatchGroups, a.BindingBytes)
		}
	}
	return w.Flush()
}

func describeSubgroups(least, most int) string {
	switch {
	case most == 0:
		return "none"
	case least == most:
		return fmt.Sprintf("%d lanes", least)
	}
	return fmt.Sprintf("%d to %d lanes", least, most)
}
