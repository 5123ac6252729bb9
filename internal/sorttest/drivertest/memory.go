package drivertest

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/lanesort/lanesort/internal/device/driver"
)

func (b *suite) testReuse(t *testing.T) {
	s := b.spy()
	d := open(t, s, driver.Config{})
	round := func() {
		for _, n := range []int{300, 100, 288} {
			mustSort(t, d, Pick("pairs")[0].Job(n))
		}
	}
	round()
	clear(s.events)
	round()
	if s.events["allocate"]+s.events["compile"] > 0 {
		t.Errorf("the second round had these events: %v", s.events)
	}

	s = b.spy()
	mustSort(t, open(t, s, driver.Config{FreshBuffers: true}), Pick("pairs")[0].Job(100))
	if s.live > 0 {
		t.Errorf("FreshBuffers kept %d bytes", s.live)
	}
}

func (b *suite) testGivesMemoryBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := b.spy()
		d := open(t, s, driver.Config{EvictPeriod: time.Second})
		// Taking the driver's lock before and after orders the read among the evictions.
		held := func() int64 {
			synctest.Wait()
			must(t, d.Wait(t.Context()))
			defer func() { must(t, d.Wait(t.Context())) }()
			return s.live
		}
		small := Pick("pairs")[0].Job(100)
		mustSort(t, d, small)
		forSmall := held()
		mustSort(t, d, Pick("pairs")[0].Job(24000))
		if held() < forSmall+8*24000 {
			t.Fatalf("only %d bytes are kept for the next large job", s.live)
		}

		for range 5 {
			time.Sleep(450 * time.Millisecond)
			mustSort(t, d, small)
		}
		if kept := held(); kept > forSmall || s.trims.Load() == 0 {
			t.Errorf("small jobs keep %d bytes, but need %d; %d trims", kept, forSmall, s.trims.Load())
		}
		time.Sleep(2 * time.Second)
		if held() > 0 {
			t.Errorf("an idle driver keeps %d bytes", s.live)
		}
	})
}
