package wgsl

import "github.com/lanesort/lanesort/internal/device"

// A Program is a checked module, lowered to scalars. A bool is 0 or 1.
type Program struct {
	Main          *Function
	Inputs        map[Builtin]Reg // to be filled before Main runs
	WorkgroupSize int
	Registers     int      // that each invocation needs
	Shared        []uint32 // the values of the shared registers; see [Reg]
	Bindings      []*Binding
	// WorkgroupWords is the size of all workgroup variables, each rounded up to
	// 16 bytes as WebGPU counts them against its limit.
	WorkgroupWords int
	SubgroupLine   int // of the first use of subgroups, or 0
}

// A Reg holds a word for each invocation. A negative Reg r has the same value
// in all of them, Program.Shared[^r]: first come the words of the uniform
// buffer and the size of each binding, which a dispatch fills, then constants.
type Reg int32

// The shared registers that a dispatch fills.
const (
	uniformWords = len(device.Params{})
	// BindingWords+b holds the words in the storage buffer at @binding(b).
	BindingWords  = uniformWords - 1
	firstConstant = uniformWords + device.MaxBindings
)

// A Binding is a storage buffer.
type Binding struct {
	Line     int
	Number   int // from 1 to device.MaxBindings
	Writable bool
	MinWords int // zero if the entry point does not use it
}

// A Builtin is an input of the entry point; of a vector, its x.
type Builtin uint8

// The inputs.
const (
	LocalIndex Builtin = iota
	GlobalIndex
	WorkgroupID
	NumWorkgroups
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

// Space is where a variable lives.
type Space uint8

// Registers hold both function and private variables.
const (
	Registers Space = iota
	Workgroup
	Storage
)

// An Address is the word Offset+Index of a Space.
type Address struct {
	Space   Space
	Binding int // for Storage
	Offset  uint32
	Index   Reg
	Atomic  bool
	Name    string // of the variable
	Start   uint32 // the variable's first word
	Line    int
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
	// CheckIndex demands that Index be less than Length.
	CheckIndex struct {
		Index, Length Reg
		Name          string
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
	// Update atomically sets a word to Op(word, Src), and Dst to its old value.
	Update struct {
		Op       Op
		At       Address
		Dst, Src Reg
	}
	// Barrier waits for the invocations of its scope.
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
	Call struct{ Function *Function }
	// Jump leaves a Loop, a Breakable or a Function.
	Jump uint8
)

// The jumps.
const (
	Break Jump = iota
	Continue
	Return
)

// BarrierScope says who waits at a Barrier, and which memory it orders.
type BarrierScope uint8

// The barriers.
const (
	WorkgroupBarrier BarrierScope = iota // the workgroup; workgroup memory
	StorageBarrier                       // the workgroup; storage
	SubgroupBarrier                      // the subgroup; workgroup memory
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
)

func (*Compute) isInstr()    {}
func (*Select) isInstr()     {}
func (*Copy) isInstr()       {}
func (*CheckIndex) isInstr() {}
func (*Load) isInstr()       {}
func (*Store) isInstr()      {}
func (*Update) isInstr()     {}
func (*Barrier) isInstr()    {}
func (*Ballot) isInstr()     {}
func (*Reduce) isInstr()     {}
func (*Shuffle) isInstr()    {}
func (*If) isInstr()         {}
func (*Loop) isInstr()       {}
func (*Breakable) isInstr()  {}
func (*Call) isInstr()       {}
func (Jump) isInstr()        {}

// Zero is the register of the constant 0.
const Zero = ^Reg(firstConstant)
