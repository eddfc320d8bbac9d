import { describe, it } from 'vitest';
import { findProgram } from '../../src/process/find-program.ts';
import { expectVerdicts, type Runner, withBomAndCrlf } from './trial.ts';

const python: Runner = (folder, setup, checks) => {
  folder.write({
    'checks.py': `import asyncio
${setup}
def raises(call):
    try: call()
    except ValueError: return
    assert False
for check in ${JSON.stringify(checks)}:
    try: exec(check); print("passed")
    except AssertionError: print("objected")
    except Exception as error: print(repr(error))`,
  });
  return folder.run('python3', 'checks.py');
};

describe.skipIf(!findProgram('python3'))('Python (needs python3)', () => {
  it('tells checks of what new functions return from checks that something is there', () =>
    expectVerdicts(python, {
      after: {
        'shop.py': withBomAndCrlf(`"""Café 😀"""
from __future__ import annotations
import contextlib, functools
from dataclasses import dataclass

def shipping(total): return 0 if total >= 50 else 5
def _is_big(total):
    return total >= 50
def is_free(total):
    return _is_big(total)
def label(name):
    return {"text": f"é {name}", "valid": True, "tags": []}
def redact(text) -> str:
    return text.replace("pin", "*")
def sign(id):
    return f"{id}.ok"
def verify(token):
    return token.split(".")[1] == "ok"
def split(total):
    return total, 1
async def load(id):
    if not id:
        raise ValueError("no id")
    return {"active": True}
def flags():
    yield True
async def pages():
    yield 1
async def collect(source):
    return [page async for page in source]
def note(log):
    log.append("x")
async def notify(log):
    log.append("x")
def validate(id):
    if not id: raise ValueError("no id")
def doubled(function):
    @functools.wraps(function)
    def wrapper(*args):
        return 2 * function(*args)
    return wrapper
@contextlib.contextmanager
def session():
    yield {"open": True}
half = lambda n: n / 2
FIRST = shipping(1)
try:
    def optional():
        return None
except ImportError:
    pass

@dataclass(frozen=True)
class Money:
    cents: int
    def __post_init__(self):
        if self.cents < 0: raise ValueError("negative")

class Cart:
\tdef __init__(self, limit):
\t\tassert limit
\t\tself.room = limit * 2
\t\tself._items = []
\tdef add(self, item):
\t\tself._items.append(item)
\t\treturn self
\t@property
\tdef is_empty(self):
\t\treturn not self._items
\t@staticmethod
\tdef price():
\t\treturn Money(0)
\tdef __len__(self):
\t\treturn len(self._items)
\tdef __repr__(self):
\t\treturn "cart"
\tdef __enter__(self):
\t\treturn self
\tdef __exit__(self, *args):
\t\tpass
`),
      },
      setup: 'from shop import *',
      real: [
        'assert shipping(1) == 5',
        'assert shipping(50) == 0',
        'assert is_free(50)',
        'assert not is_free(1)',
        'assert label("a")["valid"]',
        'assert len(label("a")["tags"]) == 0',
        'assert "é" in label("a")["text"]',
        'assert "valid" in label("a") and label("a")["text"].startswith("é")',
        'a, b = split(0); assert a == 0',
        'assert asyncio.run(load(1))["active"]',
        'raises(lambda: asyncio.run(load(0)))',
        'assert all(flags())',
        'assert asyncio.run(collect(pages())) == [1]',
        'log = []; note(log); assert log == ["x"]',
        'assert doubled(lambda: 1)() == 2',
        'with session() as s: assert s["open"]',
        'assert half(0) == 0',
        'assert FIRST == 5',
        'assert verify(sign(1))',
        'assert "pin" not in redact("my pin")',
        'assert optional() is None',
        'assert validate(1) is None',
        'log = []; asyncio.run(notify(log)); assert log',
        'raises(lambda: Money(-1))',
        'assert Cart(1).room == 2',
        'assert Cart(1).is_empty',
        'assert Cart.price() == Money(0)',
        'with Cart(1) as cart: assert len(cart) == 0',
        'assert shipping(1) == shipping(2)',
      ],
      weak: [
        'assert shipping(1); assert shipping(50) is not None; assert shipping(1) > 0',
        'assert shipping(1) == shipping(1)',
        'assert note([]) is None and asyncio.run(notify([])) is None',
        'assert isinstance(shipping(1), int) and isinstance(label("a"), dict) and isinstance(Cart.price(), Money)',
        'a, b = split(1); assert a and b',
        'assert label("a")["text"]; assert len(label("a")) > 0',
        'assert asyncio.run(load(1))',
        'doubled(lambda: 1)(); note([]); list(flags())',
        'with session() as s: assert s',
        'with Cart(1) as cart: print(cart.add(1).add(2), end="", file=__import__("io").StringIO())',
        'assert Cart(1) is not None; assert Money(1); f"{Cart.price().cents:.2f}"',
      ],
    }));

  it('puts back changed functions, decorators, defaults and values, with what they need', () =>
    expectVerdicts(python, {
      before: {
        'price.py': `import math
from util import rounded
FEE = 1
LIMIT = MOST = 10
def _legacy(n):
    return math.floor(n) + FEE
def total(n):
    return rounded(_legacy(n))
def tax(n, rate=1): return n * rate
def fee(n):
    return n * 2
def checkout(n):
    return fee(n) + 1
def greet():
    return "hi"
def moved(n):
    return n - 1
class Cart:
    def __init__(self):
        self.items = []
    def _extra(self):
        return 1
    def count(self):
        # One to start with.
        return self._extra() + len(self.items)
`,
        'util.py': 'def rounded(n):\n    return round(n)\n',
      },
      after: {
        'price.py': `from util import nearest
LIMIT = MOST = 20
def surcharge(n):
    return 9 if n > 100 else 1
def shouted(function):
    return lambda: function().upper()
def total(n):
    FEE = surcharge(n)
    return nearest(n + FEE)
def tax(n, rate=2):
    return n * rate
def fee(n, waived):
    return 0 if waived else n * 2
def checkout(n, waived=False):
    return fee(n, waived) + 1
@shouted
def greet():
    return "hi"
class Cart:
    def __init__(self, extra=0):
        self.items = [None] * extra
    def count(self):
        return 1 + len(self.items)
`,
        'util.py': 'def nearest(n):\n    return round(n)\ndef moved(n):\n    return n - 1\n',
      },
      setup: 'from price import *; from util import *',
      real: [
        'assert total(200) == 209',
        'assert LIMIT == 20',
        'assert tax(1) == 2',
        'assert fee(1, waived=True) == 0',
        'assert checkout(1, True) == 1',
        'assert greet() == "HI"',
        'assert Cart(extra=1).count() == 2',
      ],
      weak: [
        'assert total(1) == 2',
        'assert tax(1, 3) == 3',
        'assert checkout(1) == 3',
        'assert greet().lower() == "hi"',
        'assert nearest(1.2) == 1 and moved(1) == 0',
        'assert Cart().count() == 1',
        'assert "0 if waived" in open("price.py").read()',
      ],
    }));
});
