package beamsort_test

import (
	"context"
	"log"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/textio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"

	"github.com/lanesort/lanesort/beamsort"
)

func init() { register.Function1x2(wholeLine) }

// wholeLine needs no key, since ties go by the value.
func wholeLine(line string) (key, value []byte) { return nil, []byte(line) }

// This sorts the lines of many files, so that "cat sorted/part-*" prints them in byte order.
func ExampleWrite() {
	beam.Init()
	p, s := beam.NewPipelineWithRoot()
	records := beam.ParDo(s, wholeLine, textio.Read(s, "logs/*.txt"))
	config := beamsort.Config{Prefix: "sorted/part", Shards: 8, Format: beamsort.Lines}
	if _, err := beamsort.Write(s, records, config); err != nil {
		log.Fatal(err)
	}
	if _, err := prism.Execute(context.Background(), p); err != nil {
		log.Fatal(err)
	}
}
