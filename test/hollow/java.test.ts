import { describe, it } from 'vitest';
import { findProgram } from '../../src/process/find-program.ts';
import { expectVerdicts, type Runner } from './trial.ts';

const java: Runner = (folder, setup, checks) => {
  folder.write({
    'shop/Checks.java': `package shop;
import java.util.*;
${setup}
public class Checks {
  static void want(boolean ok) { if (!ok) throw new AssertionError(); }
  static void refuses(Runnable run) {
    try { run.run(); } catch (RuntimeException expected) { return; }
    want(false);
  }
  static void check(Runnable run) {
    try { run.run(); System.out.println("passed"); }
    catch (Throwable error) { System.out.println(error instanceof AssertionError ? "objected" : error); }
  }
  public static void main(String[] args) { ${checks.map((check) => `check(() -> { ${check}; });`).join('\n')} }
}`,
  });
  folder.run('javac', '-encoding', 'UTF-8', '-Xlint:all', '-Werror', 'shop/Checks.java');
  return folder.run('java', 'shop.Checks');
};

describe.skipIf(!findProgram('javac'))('Java (needs javac)', () => {
  it('tells checks of what new methods return from checks that something is there', () =>
    expectVerdicts(java, {
      after: {
        'shop/Shop.java': `package shop;
import java.math.BigDecimal;
import java.util.*;
import java.util.function.*;
/** Café 😀 */
public class Shop {
  public static final Function<Integer, Integer> HALF = n -> n / 2;
  static final int FIRST;
  static { FIRST = shipping(1); }
  public enum Level { LOW, MID, HIGH; boolean isTop() { return this == HIGH; } }
  public record Money(long cents, String currency) {
    public Money { if (cents < 0) throw new IllegalArgumentException("é"); }
  }
  public interface Rule { int apply(int n); default boolean isOn() { return true; } }
  public sealed interface Result permits Ok, Bad {}
  public record Ok(int n) implements Result {}
  public record Bad() implements Result {}
  public static class Stack<T> {
    private final List<T> items = new ArrayList<>();
    void push(T item) { items.add(item); }
    T pop() { return items.remove(items.size() - 1); }
  }
  private final String name;
  final double room;
  public Shop(String name, int size) {
    if (size < 0) { throw new IllegalArgumentException(); }
    this.name = Objects.requireNonNull(name);
    this.room = size * 2.0;
  }
  public Shop add(String... items) { return this; }
  public String name() { return name; }
  public static int shipping(int total) { return total >= 50 ? 0 : 5; }
  public static boolean isFree(int total) { return shipping(total) == 0; }
  public static String redact(String text) { return text.replace("pin", "*"); }
  public static Shop open() { return new Shop("a", 1); }
  public static Money price() { return new Money(0, "EUR"); }
  public static BigDecimal tax() { return BigDecimal.ZERO; }
  public static List<Money> history() { return List.of(); }
  public static Optional<String> find(int id) { return id > 0 ? Optional.of("a") : Optional.empty(); }
  public static Level level() { return Level.HIGH; }
  public static Rule rule() { return n -> n; }
  public static Result result() { return new Bad(); }
  public static int[] sizes() { return new int[0]; }
  public static String missing() { return null; }
  public static void note(List<String> log) { log.add("x"); }
}`.replaceAll('\n', '\r\n'),
      },
      real: [
        'want(!Shop.redact("my pin").contains("pin"))',
        'want(!Shop.history().contains(new Shop.Money(1, "")))',
        'want(Shop.shipping(1) == 5)',
        'want(Shop.shipping(50) == 0)',
        'want(Shop.isFree(50))',
        'want(!Shop.isFree(1))',
        'want(Shop.HALF.apply(0) == 0)',
        'want(Shop.FIRST == 5)',
        'want(Shop.level() == Shop.Level.HIGH)',
        'want(Shop.price().cents() == 0)',
        'want(Shop.tax().signum() == 0)',
        'want(Shop.history().isEmpty())',
        'want(Shop.find(1).get().equals("a"))',
        'want(Shop.find(0).isEmpty())',
        'want(Shop.rule().apply(0) == 0)',
        'want(Shop.result() instanceof Shop.Bad)',
        'want(Shop.sizes().length == 0)',
        'want(Shop.missing() == null)',
        'List<String> log = new ArrayList<>(); Shop.note(log); want(log.size() == 1)',
        'refuses(() -> new Shop.Money(-1, ""))',
        'refuses(() -> new Shop("a", -1))',
        'refuses(() -> new Shop(null, 1))',
        'want(new Shop("a", 1).room == 2)',
        'var stack = new Shop.Stack<Integer>(); stack.push(3); want(stack.pop() == 3)',
        'want(Shop.shipping(1) == Shop.shipping(2))',
      ],
      weak: [
        'want(Shop.shipping(1) > 0)',
        'want(Shop.shipping(1) == Shop.shipping(1))',
        'want(Shop.open() != null && Shop.price() != null && Shop.history() != null && Shop.rule() != null)',
        'want(!Shop.open().add("a").add().name().isEmpty())',
        'Shop.price().currency().length(); Shop.tax().add(Shop.tax()); Shop.HALF.apply(1); Shop.note(new ArrayList<>())',
        'Shop.find(1).get()',
        'new Shop("a", 1)',
      ],
    }));

  it('puts back changed methods and values, with the imports and helpers that they need', () =>
    expectVerdicts(java, {
      before: {
        'shop/Price.java': `package shop;
import java.util.stream.IntStream;
public class Price {
  static final int LIMIT = 10;
  private static final int FEE = 1;
  enum Tier { GOLD(1); final int rate; Tier(int rate) { this.rate = rate; } }
  final int base;
  final java.util.List<String> items = new java.util.ArrayList<>();
  int add(String item) { items.add(item); return items.size(); }
  Price(int base) { this.base = base; }
  enum Size { S }
  static int weight(Size size) { return switch (size) { case S -> 1; }; }
  private static int legacy(int n) { return IntStream.of(n, FEE).sum(); }
  static int total(int n) { return legacy(n); }
  static int fee(int n) { return n * 2; }
  static int fee(String n) { return n.length(); }
  static int checkout(int n) { return fee(n) + 1; }
  static int parse(String text) { return text.length(); }
  static int moved(int n) { return n - 1; }
  static int rounded(int n) { return Legacy.round(n) + Ledger.zero(); }
}`,
        'shop/Legacy.java': 'package shop;\nclass Legacy { static int round(int n) { return n / 10 * 10; } }',
        'shop/Ledger.java':
          'package shop;\nclass Ledger { static int zero() { return 0; } int sum(int n) { return n; } }',
      },
      after: {
        'shop/Price.java': `package shop;
public class Price {
  static final int LIMIT = 20;
  enum Tier { GOLD(2); final int rate; Tier(int rate) { this.rate = rate; } }
  final int base;
  final int twice;
  final java.util.List<String> items = new java.util.ArrayList<>();
  int add(String item, int count) { while (count-- > 0) items.add(item); return items.size(); }
  Price(int base) { this.base = base; this.twice = base * 2; }
  enum Size { S, M }
  static int weight(Size size) { return switch (size) { case S -> 1; case M -> 2; }; }
  static int surcharge(int n) { return n > 100 ? 9 : 1; }
  static int total(int amount) { return amount + surcharge(amount); }
  static int fee(String n) { return n.length(); }
  static int fee(int n, boolean waived) { return waived ? 0 : n * 2; }
  static int checkout(int n, boolean waived) { return fee(n, waived) + (n > 100 ? 0 : 1); }
  static String parse(String text) { return text.trim(); }
  static int rounded(int n) { return (n + 5) / 10 * 10 + Book.zero(); }
}`,
        'shop/Book.java':
          'package shop;\nclass Book { static int zero() { return 0; } int sum(int n) { return Math.abs(n); } }',
        'shop/Util.java': 'package shop;\nclass Util { static int moved(int n) { return n - 1; } }',
      },
      real: [
        'want(Price.total(200) == 209)',
        'want(Price.LIMIT == 20)',
        'want(Price.weight(Price.Size.M) == 2)',
        'want(new Price(1).add("a", 2) == 2)',
        'want(Price.rounded(6) == 10)',
        'want(new Book().sum(-1) == 1)',
        'want(Price.Tier.GOLD.rate == 2)',
        'want(Price.checkout(1, true) == 1)',
        'want(Price.parse(" ").isEmpty())',
        'want(new Price(2).twice == 4)',
      ],
      weak: [
        'want(Price.total(1) == 2)',
        'want(new Price(1).add("a", 1) == 1)',
        'want(Price.checkout(1, false) == 3)',
        'want(Price.fee("ab") == 2)',
        'want(Util.moved(1) == 0)',
        'want(Price.rounded(11) == 10)',
        'want(new Book().sum(1) == 1)',
        'want(new Price(2).base == 2)',
      ],
    }));
});
