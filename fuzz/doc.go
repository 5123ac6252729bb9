// Package fuzz holds the tests that set all Sorters against one another and the
// oracle, on simulated devices of every description. It exports nothing.
//
// By default they run a short seeded series and the committed corpus. To search
// further:
//
//	go test ./fuzz -run Agree -rapid.checks 5000 -rapid.seed 0
//	go test ./fuzz -fuzz FuzzSimulator -fuzztime 10m
//
// The other targets are FuzzCPU and FuzzJob.
package fuzz
