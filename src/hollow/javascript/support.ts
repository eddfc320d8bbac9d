const TYPES = `: {
  hollow(args: unknown[], typeName?: string, type?: () => unknown): unknown;
  twist<T>(args: unknown[], gives: 'value' | 'answer' | 'nothing', run: () => T): T;
  wrong<T>(value: T): T;
  wrongCallback<T>(callback: T): T;
}`;

/**
 * Appended to a rewritten file. A function declaration is hoisted, so it serves code that runs as the file loads.
 * It imports nothing and takes its globals by name, because the file may be any kind of module and shadow any of them.
 */
export const supportCode = (typed: boolean): string => `/** @returns {any} */
function __surety()${typed ? TYPES : ''} {
  const { Array, Date, Error, JSON, Map, Object, Promise, Proxy, Reflect, Set, Symbol } = globalThis;
  const shared = Symbol.for('surety');
  if (globalThis[shared]) return globalThis[shared];
${STAND_IN}
${TWIST}
  return Object.defineProperty(globalThis, shared, { value: { hollow, twist, wrong, wrongCallback } })[shared];
}`;

/** Truthy, and the same again whatever is done with it; equal to nothing that a test would expect. */
const STAND_IN = `
  // Assertion and rendering libraries look for these to recognise their own objects.
  const hidden = /^(asymmetricMatch|_isMockFunction|nodeType|\\$\\$typeof|@@.*|__v_.*|__esModule)$/;
  const NUMBER = 7919;
  const LENGTH = 7;
  const items = () => Array(LENGTH).fill(standIn);
  // A test waits for a server to start and to stop.
  const callsBack = (...args) => {
    const callback = args.pop();
    if (typeof callback === 'function') Promise.resolve().then(() => callback());
    return standIn;
  };
  const members = new Map([
    ['length', LENGTH],
    ['toString', () => 'stand-in'],
    ['toJSON', () => 'stand-in'],
    ['listen', callsBack],
    ['close', callsBack],
    [Symbol.toPrimitive, (hint) => (hint === 'number' ? NUMBER : 'stand-in')],
    [Symbol.iterator, () => items()[Symbol.iterator]()],
    [Symbol.dispose, () => {}],
    [Symbol.asyncDispose, () => {}],
  ]);
  // A bound function can be called and constructed, and has no fixed prototype that a proxy would have to report.
  const make = (then, target = function () {}.bind()) =>
    new Proxy(Object.assign(target, { 'stand-in': true }), {
      get(_, key) {
        if (key === 'then') return then;
        if (members.has(key)) return members.get(key);
        return typeof key === 'symbol' || hidden.test(key) ? undefined : standIn;
      },
      // Without accessors it is a valid property descriptor, which a decorator may return.
      has: (_, key) => typeof key === 'string' && !hidden.test(key) && key !== 'get' && key !== 'set',
      set: () => true,
      apply: () => standIn,
      construct: () => standIn,
    });
  const byClass = new Map();
  // What awaiting a stand-in gives. It has no then(), or the wait would never end.
  const settled = make(undefined);
  const standIn = make((resolve) => Promise.resolve(settled).then(resolve));

  // A request must get an answer, or its test would wait for ever. Middleware passes it on. No test expects a 299.
  function hollow(args, typeName, type) {
    const at = args.findIndex((arg) => arg && typeof arg === 'object' && typeof arg.writeHead === 'function');
    if (at >= 0 && typeof args[at + 1] === 'function') args[at + 1]();
    else if (at >= 0 && !args[at].headersSent) {
      args[at].writeHead(299, { 'content-type': 'application/json' });
      args[at].end('{}');
    }
    return typeName ? standInOf(typeName, type, args) : standIn;
  }

  // Text and lists hold what was passed in, which fails a test that something was left out.
  function standInOf(typeName, type, args) {
    if (typeName === 'Number') return NUMBER;
    if (typeName === 'Boolean') return true;
    if (typeName === 'String') return 'stand-in ' + args.filter((arg) => typeof arg === 'string') + textOf(args);
    if (typeName === 'Array') {
      const always = { value: () => true };
      return Object.defineProperties(items().concat(...args.filter(Array.isArray)), { includes: always, some: always });
    }
    try {
      if (!byClass.has(type())) byClass.set(type(), make(undefined, Object.create(type().prototype)));
      return byClass.get(type());
    } catch {
      // The class is local to the body.
      return standIn;
    }
  }

  function textOf(args) {
    try {
      return JSON.stringify(args);
    } catch {
      return '';
    }
  }`;

/**
 * Keeps types and truthiness, apart from booleans. Those all become false: the stand-in already tried true, and
 * negating would cancel out along a chain of calls. Numbers become small, as the stand-in's were large. They and strings
 * vary with the arguments and along an array, so that values which should agree, or be in order, no longer are. What is
 * missing or empty stays so: the stand-in was neither, and an assertion that the real result skips must be skipped here.
 */
const TWIST = `
  // The shift decides which wrong value it is. The level is how far inside the result this part lies.
  function wrong(value, shift = 1, level = 0) {
    const inner = (part) => wrong(part, shift, level + 1);
    if (value === undefined || value === null) return value;
    if (typeof value === 'boolean') return false;
    if (typeof value === 'number') return (value < 0 ? -1 : 1) * (1 + shift / 1009);
    if (typeof value === 'bigint') return value + BigInt(value < 0 ? -shift : shift);
    if (typeof value === 'string') return '~' + shift;
    if (value === standIn || value === settled || level > 6) return value;
    if (typeof value === 'function') {
      return new Proxy(value, { apply: (fn, self, args) => twist(args, 'value', () => Reflect.apply(fn, self, args)) });
    }
    // React elements and emitters, such as servers and streams, have to keep working.
    if (typeof value !== 'object' || value.$$typeof || typeof value.on === 'function') return value;
    if (value instanceof Promise) return value.then((result) => wrong(result, shift), () => settled);
    if (value instanceof Date) return new Date(value.getTime() + shift * 864e5);
    if (value instanceof Map) return new Map(Array.from(value, (entry) => entry.map(inner)));
    if (value instanceof Set) return new Set(Array.from(value, inner));
    if (Array.isArray(value)) {
      const longer = value.concat(value.slice(-1));
      return longer.map((item, at) => wrong(item, shift + (at % 2), level + 1));
    }
    return ArrayBuffer.isView(value) ? value : withWrongFields(value, inner);
  }

  // An instance is changed in place, because a copy would lack its private fields.
  function withWrongFields(value, inner) {
    const prototype = Object.getPrototypeOf(value);
    const inPlace = prototype && Object.getPrototypeOf(prototype) && !Object.isFrozen(value);
    const result = inPlace ? value : Object.create(prototype);
    const properties = Object.getOwnPropertyDescriptors(value);
    Reflect.ownKeys(properties).forEach((key) => {
      const property = properties[key];
      if (property.enumerable && typeof key === 'string' && key[0] !== '_') {
        if (property.get) property.get = inner(property.get);
        else if ('value' in property && !(inPlace && typeof property.value === 'object')) {
          property.value = inner(property.value);
        }
      }
      Reflect.defineProperty(result, key, property);
    });
    return result;
  }

  // A function with a callback gives its result through it.
  function wrongCallback(callback) {
    if (typeof callback !== 'function') return callback;
    return (...args) => callback(...args.map((arg) => (arg instanceof Error ? null : wrong(arg, 1, 1))));
  }

  // Only the outermost call is made wrong, and it never throws: a test that asserts nothing must still pass.
  let inside = false;
  function twist(args, gives, run) {
    if (inside) return run();
    inside = true;
    const fallback = { value: standIn, answer: false, nothing: undefined }[gives];
    try {
      const shift = shiftFor(args);
      const result = run();
      const outcome = gives !== 'value' && result instanceof Promise ? result.catch(() => fallback) : result;
      return gives === 'nothing' ? outcome : wrong(outcome, shift);
    } catch {
      return fallback;
    } finally {
      inside = false;
    }
  }

  // From 1 to 97, and the same for the same arguments.
  function shiftFor(args) {
    return 1 + Array.from(textOf(args)).reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 97, 0);
  }`;
