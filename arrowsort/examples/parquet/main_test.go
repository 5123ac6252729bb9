package main

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

func TestSortFile(t *testing.T) {
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "city", Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: arrow.BinaryTypes.String}},
		{Name: "price", Type: &arrow.Decimal128Type{Precision: 9, Scale: 2}, Nullable: true},
		{Name: "tags", Type: arrow.ListOf(arrow.PrimitiveTypes.Int32), Nullable: true},
	}, nil)
	table, err := array.TableFromJSON(memory.DefaultAllocator, schema, []string{
		`[{"city": "Oslo", "tags": [1]}, {"city": "Oslo", "price": "4.5", "tags": [2, 2]}]`,
		`[{"city": "Lima", "price": "2", "tags": []}, {"city": "Oslo", "price": "12"}]`,
	})
	if err != nil {
		t.Fatal(err)
	}
	input, output := filepath.Join(t.TempDir(), "in.parquet"), filepath.Join(t.TempDir(), "out.parquet")
	if err := write(input, table); err != nil {
		t.Fatal(err)
	}

	if err := sortFile(t.Context(), input, output, []string{"town"}); err == nil || !strings.Contains(err.Error(), `"town"`) {
		t.Errorf("an unknown column gave %v", err)
	}
	if err := sortFile(t.Context(), input, input, []string{"city"}); !errors.Is(err, fs.ErrExist) {
		t.Errorf("writing over the input gave %v", err)
	}
	if err := sortFile(t.Context(), input, output, []string{"city", "price:desc"}); err != nil {
		t.Fatal(err)
	}
	sorted, err := read(t.Context(), output)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"Lima Oslo Oslo Oslo", "2 12 4.5 (null)", "[] (null) [2,2] [1]"} {
		var got []string
		for _, chunk := range sorted.Column(i).Data().Chunks() {
			for row := range chunk.Len() {
				got = append(got, chunk.ValueStr(row))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("column %d is %q, want %s", i, got, want)
		}
	}
}
