package sortkey

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The units of ParseDate. Values of different units have no sure order.
const (
	Zoned     = "a time zone"
	Local     = "no time zone"
	ClockOnly = "no date"
	ShortYear = "a two-digit year" // taken to be from 1969 to 2068
)

// epoch makes every instant from year 0 on a positive count of seconds.
var epoch = time.Date(-1, 1, 1, 0, 0, 0, 0, time.UTC).Unix()

// ParseDate reads a date, a time or both as a count of seconds, with every digit of
// their fraction. It takes ISO 8601, and dates that end with the year or name their month.
// A time with no zone counts as UTC, and a date alone has no unit.
func (d *Decimal) ParseDate(cell string, preferred Convention) (fit Fit, unit string) {
	s := scanner{rest: cell}
	var seconds int64
	if colon := strings.IndexByte(cell, ':'); colon == 1 || colon == 2 {
		seconds, fit, unit = -epoch, Alike, ClockOnly
	} else if seconds, fit, unit = s.date(preferred); s.rest != "" && !s.skip("Tt ,") {
		return Neither, ""
	}
	var fraction string
	if s.rest != "" && fit != Neither {
		s.skip(" ")
		var clock int
		clock, fraction = s.clock()
		offset, zone := s.zone()
		if seconds += int64(clock - offset); unit == "" {
			unit = zone
		}
	}
	if fit == Neither || s.failed || s.rest != "" {
		return Neither, ""
	}
	d.class, d.negative, d.digits = finite, false, strconv.AppendInt(d.digits[:0], seconds, 10)
	d.exponent = len(d.digits)
	d.digits = trimZeros(append(d.digits, fraction...))
	return fit, unit
}

var (
	yearOrMonth = regexp.MustCompile(`^\d{4}(-\d\d)?$`)
	basicDate   = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)(T|$)`)
	basicClock  = regexp.MustCompile(`T(\d\d)(\d\d)(\d\d)`)
)

// ExtendDate writes out the forms of ISO 8601 that ParseDate leaves alone, since they
// could be numbers or codes: 2024, 2024-03, 20240301 and 20240301T101500Z.
func ExtendDate(cell string) string {
	if yearOrMonth.MatchString(cell) {
		return (cell + "-01-01")[:len(time.DateOnly)]
	}
	return basicClock.ReplaceAllString(basicDate.ReplaceAllString(cell, "$1-$2-$3$4"), "T$1:$2:$3")
}

type scanner struct {
	rest   string
	failed bool
}

// skip takes one byte, if it is among those.
func (s *scanner) skip(among string) bool {
	for i := 0; i < len(among) && s.rest != ""; i++ {
		if s.rest[0] == among[i] {
			s.rest = s.rest[1:]
			return true
		}
	}
	return false
}

// number takes up to that many digits.
func (s *scanner) number(most int) (value, digits int) {
	for ; digits < min(most, len(s.rest)) && isDigit(s.rest[digits]); digits++ {
		value = 10*value + int(s.rest[digits]-'0')
	}
	s.rest = s.rest[digits:]
	return value, digits
}

// twoDigits takes a number below limit.
func (s *scanner) twoDigits(limit int) int {
	value, digits := s.number(2)
	s.failed = s.failed || digits != 2 || value >= limit
	return value
}

// field takes a number, or a month's English name, which has no digits.
func (s *scanner) field() (value, digits int) {
	if value, digits = s.number(4); digits > 0 {
		return value, digits
	}
	letters := 0
	for letters < len(s.rest) && s.rest[letters]|0x20-'a' < 26 {
		letters++
	}
	for month := time.January; month <= time.December && letters >= 3; month++ {
		if name := month.String(); letters <= len(name) && strings.EqualFold(name[:letters], s.rest[:letters]) {
			s.rest = s.rest[letters:]
			return int(month), 0
		}
	}
	s.failed = true
	return 0, 0
}

// separator returns the first byte of what stands between two fields.
func (s *scanner) separator() byte {
	before := s.rest
	if !s.skip("-/., ") {
		s.failed = true
		return 0
	}
	s.skip(" ")
	return before[0]
}

func (s *scanner) date(preferred Convention) (seconds int64, fit Fit, unit string) {
	a, aDigits := s.field()
	if s.failed {
		return 0, Neither, ""
	}
	between := s.separator()
	b, bDigits := s.field()
	again := s.separator()
	year, yearDigits := s.number(4)
	named := aDigits == 0 || bDigits == 0
	switch {
	case s.failed || bDigits > 2 || aDigits == 3 || aDigits+bDigits == 0:
		return 0, Neither, ""
	case !named && (between != again || between == ' ' || between == ','):
		return 0, Neither, ""
	case aDigits == 4:
		seconds, valid := midnight(a, b, year)
		return seconds, fitOf(valid, valid, true), ""
	case yearDigits == 2 && (named || between == '/' || aDigits+bDigits == 4): // 1.2.10 is a version
		year, unit = 1969+(year+31)%100, ShortYear
	case yearDigits != 4:
		return 0, Neither, ""
	}
	seconds, valid := midnight(year, a, b)
	other, otherValid := midnight(year, b, a)
	switch {
	case aDigits == 0:
		return seconds, fitOf(valid, valid, true), unit
	case bDigits == 0 || between == '.' && otherValid:
		return other, fitOf(otherValid, otherValid, true), unit
	case preferred == DayFirst:
		seconds, valid, other, otherValid = other, otherValid, seconds, valid
	}
	if !valid {
		seconds = other
	}
	return seconds, fitOf(valid, otherValid, a == b), unit
}

func midnight(year, month, day int) (seconds int64, valid bool) {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return t.Unix() - epoch, 1 <= month && month <= 12 && 1 <= day && (day <= 28 || day <= 31 && t.Day() == day)
}

func (s *scanner) clock() (seconds int, fraction string) {
	hour, digits := s.number(2)
	s.failed = s.failed || digits == 0 || hour > 24 || !s.skip(":")
	seconds = 60 * s.twoDigits(60)
	if s.skip(":") {
		if seconds += s.twoDigits(61); s.skip(".,") {
			for digits = 0; digits < len(s.rest) && isDigit(s.rest[digits]); {
				digits++
			}
			fraction, s.rest = s.rest[:digits], s.rest[digits:]
		}
	}
	if s.rest = strings.TrimLeft(s.rest, " \u202f"); len(s.rest) >= 2 && s.rest[1]|0x20 == 'm' {
		s.failed = s.failed || hour > 12
		if hour %= 12; s.skip("Pp") {
			hour += 12
		} else if !s.skip("Aa") {
			s.failed = true
		}
		s.skip("Mm")
		s.skip(" ")
	}
	return 3600*hour + seconds, fraction
}

func (s *scanner) zone() (offset int, unit string) {
	switch s.rest {
	case "":
		return 0, Local
	case "Z", "z", "UTC", "GMT":
		s.rest = ""
		return 0, Zoned
	}
	west := s.rest[0] == '-'
	s.failed = s.failed || !s.skip("+-")
	if offset = 3600 * s.twoDigits(24); s.skip(":") || s.rest != "" {
		offset += 60 * s.twoDigits(60)
	}
	if west {
		offset = -offset
	}
	return offset, Zoned
}
