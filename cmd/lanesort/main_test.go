package main

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

type outcome struct {
	stdout, stderr string
	err            error
}

func execute(t *testing.T, stdin, args string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command := newRootCommand()
	command.SetArgs(strings.Fields(args))
	command.SetIn(strings.NewReader(stdin))
	command.SetOut(&stdout)
	command.SetErr(&stderr)
	err := command.ExecuteContext(t.Context())
	return outcome{stdout.String(), stderr.String(), err}
}

func succeed(t *testing.T, stdin, args string) outcome {
	t.Helper()
	o := execute(t, stdin, args)
	if o.err != nil {
		t.Fatalf("lanesort %s: %v\n%s", args, o.err, o.stdout)
	}
	return o
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for args, want := range map[string]string{
		"sort --backend tpu":                `--backend "tpu" is not one of auto, cpu, gpu, simt`,
		"sort --runtime dawn":               "--runtime",
		"sort --type u33":                   `--type "u33"`,
		"sort --to csv":                     `--to "csv"`,
		"sort --from raw":                   "needs --type",
		"sort --top -1":                     "--top -1",
		"sort --axis 1":                     "--axis 1",
		"sort --random -5":                  "--random",
		"sort --random 1e15":                "--random",
		"sort --random 5 file":              "--random",
		"sort no-such-file":                 "no-such-file",
		"bench u33":                         `"u33"`,
		"bench --ranking fast":              "--ranking",
		"bench cpu:10 --cub ./no-such-file": "CUB harness",
		"probe --keys lots":                 "--keys",
		"widths --width 5":                  "SubgroupWidth 5",
		"widths --case all":                 "--case",
	} {
		if o := execute(t, "1\n", args); o.err == nil || !strings.Contains(o.err.Error(), want) || o.stdout != "" {
			t.Errorf("%s gives %+v, want an error with %q", args, o, want)
		}
	}
}
