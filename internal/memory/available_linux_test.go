package memory

import (
	"math"
	"testing"
	"testing/fstest"
)

func files(texts map[string]string) fstest.MapFS {
	root := fstest.MapFS{}
	for name, text := range texts {
		root[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return root
}

func TestContainerRoom(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  int64
	}{
		"no groups": {nil, math.MaxInt64},
		"no limit":  {map[string]string{"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n"}, math.MaxInt64},
		"version 2, less what is in use but not the cache": {map[string]string{
			"proc/self/cgroup":             "0::/\n",
			"sys/fs/cgroup/memory.max":     "1000\n",
			"sys/fs/cgroup/memory.current": "900\n",
			"sys/fs/cgroup/memory.stat":    "anon 200\nfile 700\ninactive_file 600\nactive_file 100\n",
		}, 800},
		"an ancestor's soft limit": {map[string]string{
			"proc/self/cgroup":             "0::/a/b\n",
			"sys/fs/cgroup/a/b/memory.max": "5000\n",
			"sys/fs/cgroup/a/memory.high":  "3000\n",
		}, 3000},
		"version 1, with the host's path": {map[string]string{
			"proc/self/cgroup":                                 "5:cpu:/other\n4:hugetlb,memory:/docker/abc\n0::/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes":       "4096\n",
			"sys/fs/cgroup/memory/other/memory.limit_in_bytes": "1\n",
		}, 4096},
		"past the limit": {map[string]string{
			"proc/self/cgroup":             "0::/\n",
			"sys/fs/cgroup/memory.high":    "10\n",
			"sys/fs/cgroup/memory.current": "20\n",
		}, 0},
	} {
		if got := containerRoom(files(c.files)); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestMachineRoom(t *testing.T) {
	if got := machineRoom(files(map[string]string{"proc/meminfo": "MemTotal: 900 kB\nMemAvailable:   500 kB\n"})); got != 500<<10 {
		t.Errorf("got %d", got)
	}
	if got := machineRoom(files(map[string]string{"proc/meminfo": "MemTotal: 900 kB\n"})); got != assumed {
		t.Errorf("with no account of what is available, got %d", got)
	}
}
