package simt

// NewWrapped is New with another device between the driver and the simulator.
var NewWrapped = newSorter
