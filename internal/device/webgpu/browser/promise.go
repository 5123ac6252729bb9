//go:build js

package browser

import "syscall/js"

// The forms in which syscall/js takes a JavaScript object and array.
type (
	object = map[string]any
	array  = []any
)

// then calls settled, from the event loop, once promise has a value or is rejected.
// It returns a promise that is fulfilled after that.
func then(promise js.Value, settled func(value js.Value, err error)) js.Value {
	var fulfilled, rejected js.Func
	end := func(value js.Value, err error) {
		fulfilled.Release()
		rejected.Release()
		settled(value, err)
	}
	fulfilled = js.FuncOf(func(_ js.Value, args []js.Value) any { end(args[0], nil); return nil })
	rejected = js.FuncOf(func(_ js.Value, args []js.Value) any { end(js.Undefined(), js.Error{Value: args[0]}); return nil })
	return promise.Call("then", fulfilled, rejected)
}

// all is fulfilled, with their values, once all the promises are.
func all(promises array) js.Value { return js.Global().Get("Promise").Call("all", promises) }

// await blocks its goroutine until promise is settled.
func await(promise js.Value) (value js.Value, err error) {
	done := make(chan struct{})
	then(promise, func(v js.Value, e error) {
		value, err = v, e
		close(done)
	})
	<-done
	return value, err
}

// try calls a method that may throw.
func try(receiver js.Value, method string, args ...any) (result js.Value, err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = thrown
		default:
			panic(thrown)
		}
	}()
	return receiver.Call(method, args...), nil
}
