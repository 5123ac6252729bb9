//go:build !amd64 || purego

package simd

import "github.com/lanesort/lanesort/internal/keybits"

func widest() Path { return Go }

func assembly[W keybits.Word](int) *routines[W] { return nil }
