// A program that may sort on a GPU.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
)

func main() {
	s := gpu.Auto(gpu.Config{})
	defer s.Close()
	keys := []float32{3, 1, 2}
	if err := lanesort.Keys(context.Background(), s, keys); err != nil {
		log.Fatal(err)
	}
	fmt.Println(keys)
}
