// Command browser serves a page that sorts a few million keys on the CPU and with
// WebGPU, and plots the times:
//
//	go run ./examples/browser
//
// The page runs this same package, built for GOOS=js.
package main
