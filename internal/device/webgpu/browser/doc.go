// Package browser implements package api on navigator.gpu, under GOOS=js.
//
// Every wait blocks only its goroutine, so the event loop goes on.
package browser
