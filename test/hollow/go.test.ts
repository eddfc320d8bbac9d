import { describe, it } from 'vitest';
import { findProgram } from '../../src/process/find-program.ts';
import { expectVerdicts, type Runner, withBomAndCrlf } from './trial.ts';

const go: Runner = (folder, setup, checks) => {
  folder.write({
    'go.mod': 'module example.com/shop\n\ngo 1.18\n',
    'checks.go': `package main
import "fmt"
${setup}
func want(ok bool) { if !ok { panic("objected") } }
func check(run func()) {
  defer func() { fmt.Println(recover()) }()
  run()
  panic("passed")
}
func main() {
${checks.map((check) => `check(func() { ${check} })`).join('\n')}
}`,
  });
  folder.run('go', 'vet', '.');
  return folder.run('go', 'run', '.');
};

describe.skipIf(!findProgram('go'))('Go (needs go)', () => {
  it('tells checks of what new functions return from checks that something is there', () =>
    expectVerdicts(go, {
      after: {
        'shop.go': withBomAndCrlf(`// Café 😀
package main

import (
	"errors"
	"strings"
	"sync"
)

type Cart struct {
	sync.Mutex
	Items []string
	Paid  bool
	next  *Cart
}
type Shape interface{ Sides() int }
type square struct{ Size int }
type Stack[T any] struct{ items []T }

var half = func(n int) int { return n / 2 }
var registry = map[string]int{}

func init() { registry["a"] = 1 }
func Shipping(total int) int {
	if total >= 50 {
		return 0
	}
	return 5
}
func IsFree(total int) bool { return Shipping(total) == 0 }
func Validate(name string) error {
	if name == "" {
		return errors.New("é")
	}
	return nil
}
func Split(text string, _ ...int) (head, tail string, err error) {
	head, tail, _ = strings.Cut(text, " ")
	return
}
func Redact(text string) string { return strings.ReplaceAll(text, "pin", "*") }
func Open(name string) (*Cart, error) { return &Cart{}, Validate(name) }
func (c *Cart) Save() error { return nil }
func NewCart() *Cart { return &Cart{} }
func (c *Cart) Add(item string) *Cart { c.Items = append(c.Items, item); return c }
func (c *Cart) Pay() { c.Paid = true }
func NewShape() Shape { return square{2} }
func (square) Sides() int { return 4 }
func (s *Stack[T]) Len() int { return len(s.items) }
func First[T any](items []T) T { return items[0] }
func Counts() map[string]int { return map[string]int{"a": 1} }
func Adder() func(int) int { return func(n int) int { return n + 1 } }
func Ticks() <-chan int { c := make(chan int, 1); c <- 0; close(c); return c }
`),
      },
      setup: 'import "strings"',
      real: [
        'want(!strings.Contains(Redact("my pin"), "pin"))',
        'want(Shipping(1) == 5)',
        'want(Shipping(50) == 0)',
        'want(IsFree(50))',
        'want(!IsFree(1))',
        'want(Validate("a") == nil)',
        'want(Validate("") != nil)',
        '_, err := Open(""); want(err != nil)',
        '_, tail, _ := Split("a"); want(tail == "")',
        'want(len(NewCart().Items) == 0)',
        'want(!NewCart().Paid)',
        'c := &Cart{}; c.Pay(); want(c.Paid)',
        'want(NewShape().Sides() == 4)',
        'want(NewShape().(square).Size == 2)',
        'want((&Stack[int]{}).Len() == 0)',
        'want(First([]int{1}) == 1)',
        'want(len(Counts()) == 1)',
        'want(Adder()(0) == 1)',
        'want(<-Ticks() == 0)',
        'want(half(0) == 0)',
        'want(registry["a"] == 1)',
        'want(Shipping(1) == Shipping(2))',
      ],
      weak: [
        'c, err := Open("a"); want(err == nil && c != nil && c.Save() == nil)',
        'want(Shipping(1) > 0)',
        'want(Shipping(1) == Shipping(1))',
        'want(NewCart() != nil && NewShape() != nil && Counts() != nil)',
        'c := NewCart().Add("a").Add("b"); c.Lock(); c.Pay(); _ = c.Items[0]',
        'head, _, _ := Split("a b"); want(head != "")',
        'Adder()(1); for range Ticks() {}; _ = Validate("")',
      ],
    }));

  it('puts back changed functions and values, with the imports, helpers and fields that they need', () =>
    expectVerdicts(go, {
      before: {
        'price.go': `package main
import "math"
const (
	Limit = 10
	step = 1
)
var Wait = 5
type Cart struct {
	items int
	bonus int
}
type Money int
func Price() Money { return Money(3) }
func Total(n int) int { return int(math.Abs(float64(legacy(n)))) }
func Fee(n int) (fee int) { fee = n * 2; return }
func Checkout(n int) int { return Fee(n) + 1 }
func Parse(text string) int { return len(text) }
func (c Cart) Count() int { return c.items + c.bonus }
func Moved(n int) int { return n - 1 }`,
        'legacy.go': 'package main\nfunc legacy(n int) int { return n + step }',
      },
      after: {
        'price.go': `package main
import ("strconv"; "time")
const Limit = 20
var Wait = 5 + time.UTC.String()[0]
type Cart struct {
	items int
}
type Money struct{ Cents int }
func Price() Money { return Money{3} }
func surcharge(n int) int { if n > 100 { return 9 }; return 1 }
func Total(n int) int { return n + surcharge(n) }
func Fee(n int, waived bool) int { if waived { return 0 }; return n * 2 }
func Checkout(n int, waived bool) int { if n > 100 { return 0 }; return Fee(n, waived) + 1 }
func Parse(text string) (int, error) { return strconv.Atoi(text) }
func (cart Cart) Count() int { return cart.items * 2 }`,
        'util.go': 'package main\nfunc Moved(n int) int { return n - 1 }',
      },
      real: [
        'want(Total(200) == 209)',
        'want(Limit == 20)',
        'want(Price().Cents == 3)',
        'want(Wait == 90)',
        'want(Checkout(1, true) == 1)',
        'n, _ := Parse("0"); want(n == 0)',
        'want(Cart{items: 1}.Count() == 2)',
      ],
      weak: [
        'want(Total(1) == 2)',
        'n, err := Parse("1"); want(n == 1 && err == nil)',
        'want(Checkout(1, false) == 3)',
        'want(Moved(1) == 0)',
        'want(Cart{}.Count() == 0)',
      ],
    }));
});
