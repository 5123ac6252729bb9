package memory

import (
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func available() int64 {
	root := os.DirFS("/")
	return min(machineRoom(root), containerRoom(root),
		processRoom(root, unix.RLIMIT_AS, "VmSize:"), processRoom(root, unix.RLIMIT_DATA, "VmData:"))
}

func machineRoom(root fs.FS) int64 {
	if kib, ok := number(root, "proc/meminfo", "MemAvailable:"); ok {
		return kib << 10
	}
	return assumed
}

// heapArena is the step in which the Go heap takes address space.
const heapArena = 64 << 20

// processRoom returns what is left under a resource limit, of which the field
// of the process's status gives the use.
func processRoom(root fs.FS, resource int, field string) int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil || limit.Cur > math.MaxInt64 {
		return math.MaxInt64
	}
	kib, _ := number(root, "proc/self/status", field)
	return max(0, int64(limit.Cur)-kib<<10-heapArena)
}

// A controller names the files of one version of the memory control group.
type controller struct {
	mount  string
	limits []string
	usage  string
	cache  []string // fields of memory.stat that the kernel can reclaim
}

var (
	cgroup1 = controller{"sys/fs/cgroup/memory", []string{"memory.limit_in_bytes"}, "memory.usage_in_bytes", []string{"total_inactive_file", "total_active_file"}}
	cgroup2 = controller{"sys/fs/cgroup", []string{"memory.max", "memory.high"}, "memory.current", []string{"inactive_file", "active_file"}}
)

// containerRoom returns the least that the process's control groups, and their
// ancestors, leave. A container that is shown the host's path has its own group
// at the mount point, where the walk ends.
func containerRoom(root fs.FS) int64 {
	room := int64(math.MaxInt64)
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // without it there is no limit to find
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		names, group, _ := strings.Cut(line, ":")
		c := cgroup2
		if slices.Contains(strings.Split(names, ","), "memory") {
			c = cgroup1
		} else if names != "" {
			continue
		}
		for group = path.Join("/", group); ; group = path.Dir(group) {
			room = min(room, c.room(root, path.Join(c.mount, group)))
			if group == "/" {
				break
			}
		}
	}
	return room
}

func (c controller) room(root fs.FS, dir string) int64 {
	used, _ := number(root, path.Join(dir, c.usage), "")
	for _, field := range c.cache {
		cached, _ := number(root, path.Join(dir, "memory.stat"), field)
		used = max(0, used-cached)
	}
	room := int64(math.MaxInt64)
	for _, file := range c.limits {
		if limit, ok := number(root, path.Join(dir, file), ""); ok {
			room = min(room, max(0, limit-used))
		}
	}
	return room
}

// number returns the word of a file that follows label, or with no label the first.
func number(root fs.FS, file, label string) (int64, bool) {
	text, _ := fs.ReadFile(root, file) // a missing file has no words
	words := strings.Fields(string(text))
	at := slices.Index(words, label) + 1
	if at == len(words) || at == 0 && label != "" {
		return 0, false
	}
	n, err := strconv.ParseInt(words[at], 10, 64)
	return n, err == nil
}
