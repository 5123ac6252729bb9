package simd

import "github.com/lanesort/lanesort/internal/keybits"

// Proxy is a way to stand a 32-bit word in for a key: (ordered bits - Lo) >> Shift, which
// must fit, above PositionBits that hold the key's position and so keep ties in order.
type Proxy[W keybits.Word] struct {
	Lo                  W
	Shift, PositionBits int
}

func (p Proxy[W]) positionMask() uint32 { return 1<<(p.PositionBits&31) - 1 }

// Proxies sets dst to the proxies of keys.
func Proxies[W keybits.Word](dst []uint32, keys []W, v View[W], p Proxy[W]) {
	dst = dst[:len(keys)]
	if a := assembly[W](len(keys)); a != nil {
		a.proxies(first(dst), first(keys), len(keys), v.Mask, v.Flip, p.Lo, p.Shift, p.PositionBits, p.positionMask())
		return
	}
	for i, key := range keys {
		dst[i] = uint32((v.OrderedBits(key)-p.Lo)>>(p.Shift&63))<<(p.PositionBits&31) | uint32(i)&p.positionMask()
	}
}

// WideProxies is [Proxies] in 64 bits, so that Shift can be less by 32. Every position must fit.
func WideProxies[W keybits.Word](dst []uint64, keys []W, v View[W], p Proxy[W]) {
	dst = dst[:len(keys)]
	if a := assembly[W](len(keys)); a != nil && a.wideProxies != nil {
		a.wideProxies(first(dst), first(keys), len(keys), uint64(v.Mask), uint64(v.Flip), uint64(p.Lo), p.Shift, p.PositionBits)
		return
	}
	for i, key := range keys {
		dst[i] = uint64((v.OrderedBits(key)-p.Lo)>>(p.Shift&63))<<(p.PositionBits&31) | uint64(i)
	}
}

// Widen sets dst to the keys of proxies that have no Shift and no PositionBits.
func Widen[W keybits.Word](dst []W, proxies []uint32, flip, lo W) {
	dst = dst[:len(proxies)]
	if a := assembly[W](len(dst)); a != nil && a.widen != nil {
		a.widen(first(dst), first(proxies), len(dst), flip, lo)
		return
	}
	for i, proxy := range proxies {
		dst[i] = (W(proxy) + lo) ^ flip
	}
}

// Gather fills dst with the rows of src at the positions in proxies, which were made from
// as many keys. The two must not overlap.
func Gather[W keybits.Word](dst, src Rows[W], proxies []uint32, p Proxy[W]) {
	n, mask := len(proxies), p.positionMask()
	dst, src = dst.Slice(0, n), src.Slice(0, n)
	if a := assembly[W](n); a != nil {
		a.gather[src.shape()](first(proxies), lend(src.keys), lend(dst.keys), lend(src.values), lend(dst.values), n, mask)
		return
	}
	gatherGo(dst.Keys(), src.Keys(), proxies, mask)
	gatherGo(Values[uint32](dst), Values[uint32](src), proxies, mask)
	gatherGo(Values[uint64](dst), Values[uint64](src), proxies, mask)
}

func gatherGo[W keybits.Word](dst, src []W, proxies []uint32, mask uint32) {
	for i, proxy := range proxies[:len(dst)] {
		dst[i] = src[proxy&mask]
	}
}
