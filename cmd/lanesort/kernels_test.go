package main

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/device/kernels"
)

func writeKernelsTo(dir string) error {
	root := newRootCommand()
	root.SetArgs([]string{"kernels", dir})
	root.SetOut(io.Discard)
	return root.Execute()
}

func TestKernelsWritesEveryKernelAsABrowserTakesIt(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "folder")
	if err := writeKernelsTo(dir); err != nil {
		t.Fatal(err)
	}
	files, err := fs.Glob(kernels.Files, "*.wgsl")
	if err != nil || len(files) == 0 {
		t.Fatalf("no kernel files: %v", err)
	}
	var sources []string
	for _, file := range files {
		variants, _ := filepath.Glob(filepath.Join(dir, strings.TrimSuffix(file, ".wgsl")+"-*.wgsl"))
		if len(variants) == 0 {
			t.Errorf("no variant of %s: add a shape that needs it to plan.Survey", file)
		}
		for _, variant := range variants {
			text, err := os.ReadFile(variant)
			if err != nil {
				t.Fatal(err)
			}
			source := string(text)
			sources = append(sources, source)
			if strings.Contains(source, "subgroup_size") != strings.HasPrefix(source, "enable subgroups;\n") || strings.Contains(source, "subgroupBarrier") {
				t.Errorf("%s does not use subgroups as WGSL allows", filepath.Base(variant))
			}
		}
	}
	for _, ballots := range []bool{false, true} {
		for _, key := range []string{"u32", "vec2<u32>"} {
			for _, value := range []string{"u32", "vec2<u32>"} {
				if !slices.ContainsFunc(sources, func(s string) bool {
					return strings.Contains(s, "subgroupBallot") == ballots && strings.Contains(s, "alias Key = "+key) && strings.Contains(s, "alias Value = "+value)
				}) {
					t.Errorf("no variant with ballots %t, keys of %s and values of %s", ballots, key, value)
				}
			}
		}
	}
}

func TestKernelsRefusesAFileForItsFolder(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if err := writeKernelsTo(file); err == nil || !strings.Contains(err.Error(), file) {
		t.Errorf("got %v", err)
	}
}
