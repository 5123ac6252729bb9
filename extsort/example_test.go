package extsort_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"log"

	"github.com/lanesort/lanesort/extsort"
)

func Example() {
	ctx := context.Background()
	s, err := extsort.New(extsort.Config{Memory: 64 << 20})
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()

	for _, visit := range [][2]string{{"Oslo", "Monday"}, {"Lima", "Tuesday"}, {"Oslo", "Friday"}} {
		if err := s.Add(ctx, []byte(visit[0]), []byte(visit[1])); err != nil {
			fmt.Println(err)
			return
		}
	}
	for entry, err := range s.All(ctx) {
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Printf("%s on %s\n", entry.Key, entry.Value)
	}
	// Output:
	// Lima on Tuesday
	// Oslo on Monday
	// Oslo on Friday
}

// Signed numbers order as bytes once they are big-endian and their sign bit is
// flipped. To flip every bit after that would put the largest first.
func Example_numbers() {
	ctx := context.Background()
	s, err := extsort.New(extsort.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()

	const sign = 1 << 63
	var key [8]byte
	for _, n := range []int64{300, -2, 7} {
		binary.BigEndian.PutUint64(key[:], uint64(n)^sign)
		if err := s.Add(ctx, key[:], nil); err != nil {
			fmt.Println(err)
			return
		}
	}
	for entry, err := range s.All(ctx) {
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Println(int64(binary.BigEndian.Uint64(entry.Key) ^ sign))
	}
	// Output:
	// -2
	// 7
	// 300
}
