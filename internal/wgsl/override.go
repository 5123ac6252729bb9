package wgsl

import (
	"maps"
	"math"
	"slices"
	"strconv"
)

func (c *checker) override(d *decl) value {
	d.allow("id")
	var v value
	switch given, isGiven := c.overrides[d.name]; {
	case isGiven:
		t := c.overrideTypes[d.name]
		v = single(t, c.overriding(d, t.Scalar, given), overrideStage)
	case d.init != nil:
		v = c.initializer(d, overrideStage)
	case c.overrides != nil:
		refuse(d.line, "the override '%s' has no default, and is given no value", d.name)
	default:
		v.typ = c.typeOf(d.typ)
	}
	if v.typ.Kind != ScalarKind {
		refuse(d.line, "an override is a scalar, not %s", v.typ)
	}
	if c.overrides == nil {
		return single(v.typ, c.pending(), overrideStage)
	}
	return v
}

func (c *checker) overriding(d *decl, s Scalar, x float64) Reg {
	limits := map[Scalar][2]float64{
		I32: {math.MinInt32, math.MaxInt32}, U32: {0, math.MaxUint32},
		F32: {-math.MaxFloat32, math.MaxFloat32}, F16: {-65504, 65504}, Bool: {-math.MaxFloat64, math.MaxFloat64},
	}[s]
	if fits := limits[0] <= x && x <= limits[1]; !fits || integers.has(s) && x != math.Trunc(x) {
		refuse(d.line, "the override '%s' is of type %s, and cannot be %v", d.name, s, x)
	}
	if s == Bool {
		return c.constant(truth(x != 0))
	}
	return c.on(s).number(x)
}

// indexOverrides finds the overrides under their names and their @ids.
func (c *checker) indexOverrides() {
	c.overrideNames, c.overrideTypes = map[string]string{}, map[string]*Type{}
	for _, d := range c.decls {
		if d.keyword != "override" {
			continue
		}
		g := c.globals[d.name]
		c.overrideNames[d.name], c.overrideTypes[d.name] = d.name, g.value.typ
		if e := d.argument("id"); e != nil {
			c.owner = g
			id, _ := c.natural(e, 0, constStage, "@id")
			if c.overrideNames[strconv.Itoa(id)] != "" {
				refuse(e.line, "@id(%d) is declared twice", id)
			}
			c.overrideNames[strconv.Itoa(id)] = d.name
		}
	}
}

// byName takes values under an override's name or its @id.
func (c *checker) byName(values map[string]float64) map[string]float64 {
	named := map[string]float64{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		name := c.overrideNames[key]
		if name == "" {
			refuse(0, "there is no override '%s'; the module has %v", key, slices.Sorted(maps.Keys(c.overrideTypes)))
		}
		if _, twice := named[name]; twice {
			refuse(0, "the override '%s' is given both by name and by @id", name)
		}
		named[name] = values[key]
	}
	return named
}
