package kernels

// TopMinima deals slices out to groups and finds the first key of each.
type TopMinima struct {
	PlainSize
	Elements Elements // of which only the keys matter
	Uneven   bool     // a table has the deal of each slice
}

func (t TopMinima) define(d *defines) {
	t.PlainSize.define(d)
	e := t.Elements
	Elements{Key: e.Key, LongKeys: e.LongKeys, Reading: e.Reading, ValueWords: 1, Indices: true, Numbered: true}.define(d, false)
	d.flag("UNEVEN", t.Uneven)
}

// TopHalfMinima is TopMinima for 16-bit keys, two groups at a time.
type TopHalfMinima struct {
	PlainSize
	Key KeyFormat
}

func (t TopHalfMinima) define(d *defines) {
	t.PlainSize.define(d)
	t.Key.define(d)
}

// TopSurvivors lists the keys that do not follow their slice's k-th minimum.
type TopSurvivors struct {
	PlainSize
	Elements   Elements
	Members    bool // it reads only those of the first k groups
	WholeWords bool // it reads every key, and they are halves in slices that start on a word
}

func (t TopSurvivors) define(d *defines) {
	TopMinima{PlainSize: t.PlainSize, Elements: t.Elements}.define(d)
	d.flag("MEMBERS", t.Members)
	d.flag("WHOLE_WORDS", t.WholeWords)
}

// TopCandidates lists the members of the groups with the least minima.
type TopCandidates struct {
	PlainSize
	Uneven bool
}

func (t TopCandidates) define(d *defines) {
	t.PlainSize.define(d)
	d.flag("UNEVEN", t.Uneven)
}

// TopResults writes the first indices of each sorted slice.
type TopResults struct {
	PlainSize
	Uneven     bool
	WritesKeys bool
	HalfKeys   bool // those that it writes have 16 bits
}

func (t TopResults) define(d *defines) {
	TopCandidates{t.PlainSize, t.Uneven}.define(d)
	d.flag("WRITES_KEYS", t.WritesKeys)
	d.flag("HALF_KEYS", t.HalfKeys)
}

// TopDeal writes the table for one slice whose length is on the device.
type TopDeal struct{}

func (TopDeal) define(d *defines) { d.workgroup(1) }
