package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/device/plan"
)

func newKernelsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "kernels DIR",
		Short: "Write the finished WGSL of a broad set of kernel variants",
		Long: `Write the finished WGSL of a broad set of kernel variants, as a browser is given it:
every kernel, every ranking, and each width of key and value. It needs no GPU.

DIR is made if need be. Each variant is a file KERNEL-NN.wgsl, whose entry point is
main and whose last line says which variant it is. Files of those names are replaced.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			files, count, err := writeKernels(args[0])
			if err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "wrote %d variants of %d kernels to %s\n", files, count, args[0])
			}
			return err
		},
	}
}

func writeKernels(dir string) (files, kernelCount int, err error) {
	variants, err := plan.Survey()
	if err != nil {
		return 0, 0, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return 0, 0, err
	}
	written, counts := map[string]bool{}, map[string]int{}
	for _, variant := range variants {
		shader := kernels.Shader(variant)
		if written[shader.Source] {
			continue
		}
		written[shader.Source] = true
		counts[shader.Name]++
		path := filepath.Join(dir, fmt.Sprintf("%s-%02d.wgsl", shader.Name, counts[shader.Name]))
		if err := os.WriteFile(path, fmt.Appendf(nil, "%s\n// %+v, %d bytes of workgroup memory\n", shader.Standard(), variant, kernels.WorkgroupBytes(variant)), 0o666); err != nil {
			return 0, 0, err
		}
	}
	return len(written), len(counts), nil
}
