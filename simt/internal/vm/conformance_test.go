package vm_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/simt/internal/vm"
)

// A snippet is an expression, or statements that set r. It sees four words a,
// b, c and d, and their vector v.
type snippet struct {
	code string
	want uint32 // in the last invocation, where v is sample
}

var sample = []uint32{0xF0F01234, 37, 4, 12}

const helpers = `
alias Pair = vec2<u32>;
const SIDE: u32 = HALF * 2u;
const HALF = 2u;
const MASKS = vec3<u32>(1u, 3u, 7u);
struct Record { flag: u32, triple: vec3<u32>, pairs: array<Pair, 2> }
var<private> calls: u32 = 5u;
var<private> grid: array<array<u32, SIDE>, (SIDE / 2u)>;
var<workgroup> cells: array<atomic<u32>, 256>;
var<workgroup> records: array<Record, 256>;
var<workgroup> beacon: Pair;
fn tick() -> u32 { calls++; return calls; }
fn outer(x: u32) -> u32 { return inner(x) + inner(x + 1u) * inner(2u); }
fn inner(x: u32) -> u32 { for (var i = 0u; i < 9u; i++) { if i == x % 16u { return i * i; } } return 1u; }
fn swap(p: ptr<function, u32>, q: ptr<function, u32>) { let old = *p; *p = *q; *q = old; }
fn bump(p: ptr<function, array<u32, 4>>, i: u32) { (*p)[i] += 10u; }
fn record(x: u32) -> Record { return Record(x, vec3(x, 2u, 3u), array<Pair, 2>(Pair(4u), Pair(5u, x))); }`

var language = []snippet{
	{"a + a", 0xE1E02468}, {"c - d", 0xFFFFFFF8}, {"a * c", 0xC3C048D0}, {"b / max(c, 1u)", 9}, {"b % max(d, 1u)", 1},
	{"a / 16u + a % 8u", 0x0F0F0127}, {"a & b", 0x24}, {"a | b", 0xF0F01235}, {"a ^ b", 0xF0F01211}, {"~a", 0x0F0FEDCB},
	{"a << b", 0x1E024680}, {"a >> b", 0x07878091}, {"b + c * d - 1u", 84},
	{"u32(a < b) + 2u * u32(a <= a) + 4u * u32(a > b) + 8u * u32(c >= d)", 6},
	{"u32(a == b) + 2u * u32(a != b) + 4u * u32(!(a < b)) + 8u * u32(bool(c))", 14},
	{"u32((a < b) | (c < d)) + 2u * u32((a < b) & (c < d)) + 4u * u32((a < b) == (d < c))", 5},
	{"min(a, b)", 37}, {"max(a, b)", 0xF0F01234}, {"clamp(a, min(c, d), max(c, d))", 12}, {"select(a, b, c < d)", 37},
	{"countOneBits(a)", 13}, {"countLeadingZeros(b)", 26}, {"countTrailingZeros(a)", 2},
	{"firstLeadingBit(b)", 5}, {"firstTrailingBit(a)", 2}, {"reverseBits(a)", 0x2C480F0F},
	{"extractBits(a, c % 16u, d % 16u)", 0x123}, {"insertBits(a, b, c % 16u, d % 16u)", 0xF0F00254},
	{"u32(all(v > vec4(3u))) + 2u * u32(any(v.zw == Pair(5u))) + 4u * u32(any(vec2<bool>(false, a > b)))", 5},
	{"(v.wzy * 2u + 1u).y + (100u - v).w", 97}, {"(v >> vec4(1u)).y + vec4<u32>().x + vec4(v.zw, Pair(d)).y", 30},
	{"select(v, v.wzyx, v > vec4(10u)).w", 0xF0F01234}, {"v[c % 4u] + MASKS[d % 3u] + vec2<u32>(v.xy > v.zw).y", 0xF0F01236},
	{"countOneBits(v).y + min(v, v.wzyx).x", 15}, {"arrayLength(&input)", 1024},
	{"params.first + params.pair.y + params.rows[b % 3u].z", 313}, {"outer(c)", 116}, {"record(b).pairs[1].y", 37},

	{"var w = v; w = w.yxwz; w.x += 1u; w[b % 4u] = 2u; r = w.x * w.y;", 76},
	{"r = b; r *= 3u; r -= 1u; r <<= 2u; r |= 1u; r ^= 8u; r &= 0xfffu; r >>= 1u; r /= 3u; r %= 50u; r--;", 21},
	{"calls = 5u; r = calls * 100u + tick() * 10u + calls;", 566},
	{"if (a < b && inner(a) > 1u) || c < d || inner(b) > 9u { r = 10u; }", 10},
	{"for (var i = 0u; i < 3u; i++) { var n = Pair(); n.x += 1u; r += n.x; }", 3},
	{"grid[b % 2u][c % SIDE] = d; r = grid[1][0] + grid[0][0];", 12},
	{"var x = c; var y = d; swap(&x, &y); r = x * 100u + y;", 1204},
	{"var row = array<u32, 4>(1u, 2u, 3u, 4u); bump(&row, b % 4u); let p = &row[1]; *p += 1u; r = row[1];", 13},
	{"if c > d { r = 1u; } else if c == d { r = 2u; } else { let c = c + 1u; r = c; }", 5},
	{"for (var i = 0u; i < b % 64u; i++) { if i % 3u == 0u { continue; } if i > d % 16u { break; } r += i; }", 48},
	{"var i = b % 64u; while i > 1u { i /= 2u; r++; }", 5},
	{"var i = 0u; loop { let next = i + 1u; if next == c { continue; } r += next; continuing { i = next; break if i > d % 16u; } }", 87},
	{"for (var i = 0u; i < c % 8u; i++) { for (var j = 0u; ; j++) { if j == i { break; } var n = 0u; n += j; r += n + 1u; } }", 10},
	{"for (var i = 0u; i < 6u; i++) { switch (i + b) % 6u { case 0u, 2u: { r += 1u; } case 1u: { continue; } " +
		"default: { if i == 3u { break; } r += 10u; } } r += 100u; }", 522},
	{"records[t] = record(b); workgroupBarrier(); let next = records[t ^ 1u]; workgroupBarrier(); " +
		"records[t] = next; workgroupBarrier(); r = records[t ^ 1u].triple.x + records[t].pairs[1].x;", 42},
	{"if t == 255u { beacon = v.yz; } r = workgroupUniformLoad(&beacon).x;", 37},
	{"atomicStore(&cells[t], b); r = atomicAdd(&cells[t], c) + atomicSub(&cells[t], d) + atomicLoad(&cells[t]);", 107},
	{"atomicStore(&cells[t], b); atomicMin(&cells[t], d); r = atomicMax(&cells[t], a) + atomicLoad(&cells[t]);", 0xF0F01240},
	{"atomicStore(&cells[t], b); atomicAnd(&cells[t], d); atomicOr(&cells[t], a); atomicXor(&cells[t], b); " +
		"r = atomicExchange(&cells[t], c) + atomicLoad(&cells[t]);", 0xF0F01215},
	{"atomicAdd(&counters[t % 2u], 3u); storageBarrier(); r = atomicLoad(&counters[1]);", 384},
}

// collectives are judged by want at 8 lanes, where the last subgroup has t from 248 to 255.
var collectives = []snippet{
	{"lane * 1000u + width", 7008}, {"subgroupBallot(t % 3u == 0u).x", 0x92},
	{"let m = subgroupBallot(a > b || t > 0u); r = m.x ^ (m.y * 3u) ^ (m.z * 5u) ^ (m.w * 7u);", 0xFF},
	{"subgroupAdd(t)", 2012}, {"subgroupExclusiveAdd(t)", 1757}, {"subgroupInclusiveAdd(t)", 2012},
	{"subgroupMin(t)", 248}, {"subgroupMax(255u - t)", 7}, {"subgroupAnd(t)", 248}, {"subgroupOr(255u - t)", 7},
	{"subgroupXor(t * t)", 80}, {"u32(subgroupAll(t > 248u)) + 2u * u32(subgroupAny(t == 250u))", 2},
	{"subgroupAdd(Pair(1u, t)).y", 2012}, {"subgroupBroadcast(t, 2u)", 250}, {"subgroupBroadcastFirst(t)", 248},
	{"subgroupShuffle(t, b % width)", 253}, {"subgroupShuffleXor(t, 3u)", 252},
	{"select(0u, subgroupShuffleUp(t, 2u), lane >= 2u)", 253},
	{"subgroupShuffleXor(select(0u, subgroupShuffleDown(t, 1u), lane + 1u < width), 3u)", 253},
	{"if t % 3u != 2u { r = subgroupBallot(true).x; }", 0xB6},
	{"if t % 3u != 2u { r = subgroupExclusiveAdd(t) + subgroupMin(t); }", 1253},
	{"if t % 3u != 2u { r = subgroupBroadcastFirst(t); }", 249},
}

const invocations = 256

func snippetProbe(snippets []snippet, subgroups bool) probe {
	var body strings.Builder
	body.WriteString("let a = input[4u * t]; let b = input[4u * t + 1u]; let c = input[4u * t + 2u]; let d = input[4u * t + 3u];\n")
	body.WriteString("let v = vec4(a, b, c, d);\n")
	for i, s := range snippets {
		if !strings.Contains(s.code, ";") {
			s.code = "r = " + s.code + ";"
		}
		fmt.Fprintf(&body, "{ var r = 0u; %s output[%du + t] = r; }\n", s.code, i*invocations)
	}
	edges := []uint32{0, 1, 2, 31, 32, 33, 255, 1 << 31, 1<<31 - 1, 1<<32 - 1}
	random := rand.New(rand.NewPCG(1, 2))
	var input []uint32
	for range 4 * (invocations - 1) {
		input = append(input, []uint32{edges[random.IntN(len(edges))], random.Uint32(), random.Uint32N(40)}[random.IntN(3)])
	}
	return probe{
		declarations: helpers, body: body.String(), subgroups: subgroups, size: invocations,
		input: append(input, sample...), outputWords: len(snippets) * invocations,
	}
}

func snippetDevice(width int) device.Device {
	info := device.Info{Limits: device.Baseline()}
	return vm.New(vm.Config{Info: info, Width: width, Schedule: vm.Random, Strict: true})
}

func checkSamples(t *testing.T, snippets []snippet, output []uint32) {
	t.Helper()
	for i, s := range snippets {
		if got := output[(i+1)*invocations-1]; got != s.want {
			t.Errorf("%s\ngot %#x (%d), want %#x", s.code, got, got, s.want)
		}
	}
}

func compare(t *testing.T, p probe, snippets []snippet, got, want []uint32) {
	t.Helper()
	for i, s := range snippets {
		for j := range invocations {
			if at := i*invocations + j; got[at] != want[at] {
				t.Errorf("%s\ninvocation %d with %#x: got %#x, want %#x", s.code, j, p.input[4*j:][:4], got[at], want[at])
				break
			}
		}
	}
}

func TestLanguageIsTheSameAtEveryWidth(t *testing.T) {
	p := snippetProbe(language, false)
	narrow := p.output(t, snippetDevice(widths[0]))
	checkSamples(t, language, narrow)
	for _, width := range widths[1:] {
		compare(t, p, language, p.output(t, snippetDevice(width)), narrow)
	}
}

func TestCollectives(t *testing.T) {
	checkSamples(t, collectives, snippetProbe(collectives, true).output(t, snippetDevice(8)))
	wide := []snippet{
		{"subgroupBallot(t % 32u == t / 32u).x", 1 << 4}, {"subgroupBallot(t % 32u == t / 32u).y", 1 << 5},
		{"subgroupBallot(t % 32u == t / 32u).z", 1 << 6}, {"subgroupBallot(t % 32u == t / 32u).w", 1 << 7},
		{"subgroupExclusiveAdd(1u)", 127}, {"subgroupShuffleXor(t, 64u)", 191},
		{"if lane > 70u { r = subgroupBroadcastFirst(t) + subgroupAdd(1000u); }", 57199},
	}
	checkSamples(t, wide, snippetProbe(wide, true).output(t, snippetDevice(128)))
}

// These are what the specification asks for where hardware differs, and not every runtime makes up for it.
func TestSpecifiedEdges(t *testing.T) {
	edges := []snippet{
		{"b / (c - c)", 37}, {"b % (c - c)", 0}, {"extractBits(a, 2u * d, d)", 0xF0}, {"extractBits(a, b, c)", 0},
		{"extractBits(a, c - c, b)", 0xF0F01234}, {"insertBits(a, b, 2u * d, b)", 0x25F01234}, {"insertBits(a, b, b, c)", 0xF0F01234},
	}
	checkSamples(t, edges, snippetProbe(edges, false).output(t, snippetDevice(32)))
}

func TestLanguageMatchesRealDevice(t *testing.T) {
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		p := snippetProbe(language, false)
		compare(t, p, language, p.output(t, snippetDevice(32)), p.output(t, webgputest.Open(t, runtime)))
	})
}

func TestCollectivesMatchRealDevice(t *testing.T) {
	gpu := webgputest.Open(t, webgpu.Native)
	if gpu.Info().SubgroupMax == 0 {
		t.Skip("the device has no usable subgroups")
	}
	p := snippetProbe(collectives, true)
	want := p.output(t, gpu)
	width := int(want[0]) // from the first snippet
	compare(t, p, collectives, p.output(t, snippetDevice(width)), want)
}
