// A program that must build without cgo and link no GPU code.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
)

func main() {
	plain := []int{3, 1, 2}
	lanesort.Sort(plain)
	names := []string{"a", "b", "c"}
	if err := lanesort.Pairs(context.Background(), cpu.New(cpu.Config{}), []int{3, 1, 2}, names); err != nil {
		log.Fatal(err)
	}
	fmt.Println(plain, names)
}
