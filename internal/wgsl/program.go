package wgsl

import "fmt"

// A Program is one entry point, lowered to scalars. Nothing changes it once it is made.
type Program struct {
	Main          *Function
	Line          int     // of the entry point
	Inputs        []Input // to be filled before Main runs
	WorkgroupSize [3]int
	SubgroupSize  int      // that the entry point demands, or 0
	Registers     int      // that each invocation needs
	Shared        []uint32 // the values of the shared registers; see [Reg]
	Table         []uint32 // the constants that are indexed at run time
	Variables     []*Variable
	// Passed holds the checks of each pointer that is given to a function. They wait
	// until it is used, and the caller's registers keep their operands till then.
	Passed [][]*CheckIndex
	// WorkgroupBytes is what WebGPU counts against its limit: each variable
	// that the entry point uses, rounded up to 16 bytes.
	WorkgroupBytes int
}

// A Reg holds a word for each invocation. A negative Reg r has the same value in
// all of them: Program.Shared[^r], or what a [Variable] has a dispatch put there.
type Reg int32

// Zero is the register of the constant 0.
const Zero = ^Reg(0)

// A Variable lies in workgroup memory or in a buffer.
type Variable struct {
	ID    int // small, and unique in the module
	Name  string
	Line  int
	Space Space
	Type  *Type

	Group, Binding int
	Writable       bool
	Length         Reg            // shared; takes the elements of the runtime-sized array, if there is one
	Mirrors        map[Mirror]Reg // shared; each takes a scalar of a uniform buffer
}

// A Mirror is a scalar of a uniform buffer, which is read once for a whole dispatch.
type Mirror struct {
	Offset uint32
	Half   bool
}

// An Input is a builtin value of the entry point, or one axis of it.
type Input struct {
	Builtin Builtin
	Axis    int
	Reg     Reg
}

// A Builtin is a builtin value.
type Builtin uint8

// The builtin values.
const (
	LocalID Builtin = iota
	GlobalID
	WorkgroupID
	NumWorkgroups
	LocalIndex
	GlobalIndex
	WorkgroupIndex
	SubgroupSize
	SubgroupLane
	SubgroupID
	NumSubgroups
)

// A Function has registers of its own, since WGSL has no recursion.
type Function struct {
	Name string
	Body []Instr
}

// A Space is where a variable lives.
type Space uint8

// The address spaces, and Program.Table.
const (
	Local Space = iota // WGSL's function
	Private
	Workgroup
	Uniform
	Storage
	Table
)

var spaceNames = [...]string{"function", "private", "workgroup", "uniform", "storage", "const"}

func (s Space) String() string { return spaceNames[s] }

// InRegisters reports whether each invocation has the space to itself.
func (s Space) InRegisters() bool { return s <= Private }

// InMemory reports whether the space holds Variables.
func (s Space) InMemory() bool { return Workgroup <= s && s <= Storage }

// An Address is Offset+Index*Scale: a byte of a Variable, a register, or a word of the Table.
type Address struct {
	Space         Space
	Variable      Reg // holds the ID, the same in every lane; only in memory
	Offset, Scale uint32
	Index         Reg
	Last          uint32 // the greatest Index that is in bounds, outside memory
	Half          bool   // the low 16 bits are moved
	Atomic        bool
	Line          int
}

// An Instr is one of the types below. It acts on the active invocations. Unless
// it is a Store, it may also overwrite its destination in the others.
type Instr interface{ isInstr() }

type (
	// Compute sets Dst to Op(A, B).
	Compute struct {
		Op        Op
		Dst, A, B Reg
	}
	// Select sets Dst to True where Condition holds, and False elsewhere.
	Select struct{ Dst, False, True, Condition Reg }
	// Copy sets Dst to Src.
	Copy struct{ Dst, Src Reg }
	// Clear zeroes Count registers from Dst.
	Clear struct {
		Dst   Reg
		Count int
	}
	// CheckIndex demands that Index be less than Length.
	CheckIndex struct {
		Index, Length Reg
		Signed        bool
		Passed        bool         // then Index alone is set, and is 0, or 1 more than an index into Program.Passed
		InSelect      bool         // which an author may take for a guard
		Array         fmt.Stringer // as the source has it
		Space         Space
		Variable      Reg    // as in an Address
		Name          string // of a variable that is not in memory
		Line          int
	}
	// Load reads memory.
	Load struct {
		Dst  Reg
		From Address
	}
	// Store writes memory or a variable's register.
	Store struct {
		To  Address
		Src Reg
	}
	// Touch counts as a write, and changes nothing. A write to one component of
	// a vector may write the others again.
	Touch struct{ At Address }
	// Update atomically sets a word to Op(word, Src), and Dst to its old value.
	Update struct {
		Op       Op
		At       Address
		Dst, Src Reg
	}
	// CompareExchange atomically sets a word that equals Expected to Src. Dst
	// takes its old value, and the next register whether it was set.
	CompareExchange struct {
		At                 Address
		Dst, Expected, Src Reg
	}
	// Barrier waits for the whole workgroup.
	Barrier struct {
		Scope BarrierScope
		Line  int
	}
	// Ballot sets four registers from Dst to a mask of the lanes where Src holds.
	Ballot struct{ Dst, Src Reg }
	// Reduce combines Src over the active lanes of a subgroup.
	Reduce struct {
		Op       Op
		Span     Span
		Identity uint32 // the result for no lanes
		Dst, Src Reg
	}
	// Shuffle reads Src from the lane that Route makes of Operand.
	Shuffle struct {
		Route             Route
		Dst, Src, Operand Reg
		Line              int
	}
	// If runs Then where Condition holds, and Else elsewhere.
	If struct {
		Condition  Reg
		Then, Else []Instr
	}
	// Loop repeats Body and Continuing until every invocation has left.
	Loop struct {
		Body, Continuing []Instr
		Line             int
	}
	// Breakable runs Body once; a Break leaves it.
	Breakable struct{ Body []Instr }
	// Call runs a function whose parameters have been set.
	Call struct {
		Function *Function
		Line     int
	}
	// Inlined does nothing. It stands where a Call was, so that calls can be counted.
	Inlined struct{ Function *Function }
	// Jump leaves a Loop, a Breakable or a Function.
	Jump uint8
)

// The jumps.
const (
	Break Jump = iota
	Continue
	Return
)

// BarrierScope says which memory a Barrier orders.
type BarrierScope uint8

// The barriers.
const (
	WorkgroupBarrier BarrierScope = iota
	StorageBarrier
	TextureBarrier
)

// Span says which lanes a Reduce combines.
type Span uint8

// The spans, as seen from one lane.
const (
	AllLanes Span = iota
	LanesBelow
	LanesUpTo
)

// Route says which lane a Shuffle reads.
type Route uint8

// The routes.
const (
	FromLane    Route = iota // Operand
	FromUniform              // Operand, which all lanes must agree on
	FromFirst                // the lowest active lane
	FromBelow                // this lane - Operand
	FromAbove                // this lane + Operand
	FromXor                  // this lane ^ Operand
	FromQuad                 // Operand, counted from the first of this lane's four
)

func (*Compute) isInstr()         {}
func (*Select) isInstr()          {}
func (*Copy) isInstr()            {}
func (*Clear) isInstr()           {}
func (*CheckIndex) isInstr()      {}
func (*Load) isInstr()            {}
func (*Store) isInstr()           {}
func (*Touch) isInstr()           {}
func (*Update) isInstr()          {}
func (*CompareExchange) isInstr() {}
func (*Barrier) isInstr()         {}
func (*Ballot) isInstr()          {}
func (*Reduce) isInstr()          {}
func (*Shuffle) isInstr()         {}
func (*If) isInstr()              {}
func (*Loop) isInstr()            {}
func (*Breakable) isInstr()       {}
func (*Call) isInstr()            {}
func (*Inlined) isInstr()         {}
func (Jump) isInstr()             {}
