//go:build !js

package cart

import (
	"errors"
	"sync"

	"example.com/shop/money"
)

const maxItems = 1 << 6

var ErrFull = errors.New(`the cart is "full"`)

type Priced interface {
	Total() money.Cents
}

type ledger struct {
	sync.Mutex
	prices []money.Cents
}

// Cart holds what a customer means to buy.
type Cart struct {
	ledger
	Owner string `json:"owner,omitempty"`
}

func NewCart(owner string) *Cart {
	return &Cart{Owner: owner}
}

func (l *ledger) record(price money.Cents) {
	l.Lock()
	defer l.Unlock()
	l.prices = append(l.prices[:len(l.prices):len(l.prices)], price)
}

// Add refuses an item when the cart is full.
func (c *Cart) Add(item any) error {
	if n := len(c.prices); n >= maxItems {
		return ErrFull
	}
	switch value := item.(type) {
	case Priced:
		c.record(value.Total())
	case money.Cents:
		c.record(value)
	default:
		return errors.ErrUnsupported
	}
	return nil
}

func (c *Cart) Total() money.Cents {
	return money.WithTax(money.Sum(c.prices...))
}

func Watch(c *Cart, done <-chan struct{}, totals chan<- money.Cents) {
	go func() {
	sending:
		for {
			select {
			case totals <- c.Total():
			case <-done:
				break sending
			}
		}
	}()
}
