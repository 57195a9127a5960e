// Package money counts in cents.
package money

import "fmt"

// Cents is an amount of money.
type Cents int64

type Currency uint8

const (
	Euro Currency = iota + 1
	Dollar
	_
	Yen
)

// TaxRate is added to every net price.
const TaxRate = 0.20

var symbols = map[Currency]rune{Euro: '€', Dollar: '$', Yen: '\u00a5'}

type Number interface {
	~int | ~int64 | ~float64
}

// Sum adds up numbers of any kind.
func Sum[N Number](values ...N) (total N) {
	for _, value := range values {
		total += value
	}
	return
}

//go:noinline
func WithTax(net Cents) Cents {
	return net + Cents(float64(net)*TaxRate)
}

func (c Cents) Format(currency Currency) string {
	return fmt.Sprintf("%c%d.%02d\n", symbols[currency], c/100, c%0x64)
}
