/** Truthy, and the same again whatever is done with it; equal to nothing that a test would expect. */
const STAND_IN = `
    NUMBER, LENGTH = 7919, 7

    class StandIn:
        def __getattr__(self, name):
            if name.startswith("_"):
                raise AttributeError(name)
            return stand_in

        def __iter__(self):
            # "a, b = f()" needs as many items as it has names.
            caller = sys._getframe(1)
            operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
            return iter([stand_in] * (count if dis.opname[operation] == "UNPACK_SEQUENCE" else LENGTH))

        def __await__(self):
            return self
            yield  # Makes it a generator, which is what await needs.

        async def __aenter__(self):
            return self

        async def __aexit__(self, *args):
            return False

        async def __aiter__(self):
            yield self

        # As a base class it adds nothing.
        def __mro_entries__(self, bases):
            return ()

    def returning(value):
        return lambda *args, **kwargs: value

    def compared(compare):
        return lambda self, other: compare(NUMBER, other if isinstance(other, numbers.Number) else NUMBER)

    stand_in = StandIn()
    # The interpreter checks the types of these. A truthy __exit__ would swallow the test's own failure.
    conversions = dict(
        bool=True, len=LENGTH, int=NUMBER, index=NUMBER, hash=NUMBER, float=float(NUMBER), exit=False, aexit=False,
        str="stand-in", repr="stand-in", format="stand-in", fspath="stand-in", bytes=b"stand-in",
    )
    # What each special method of the stand-in returns. It has an async __aexit__ of its own.
    answers = dict(conversions, contains=True, setitem=None, delitem=None)
    del answers["aexit"]
    for name in "call getitem enter next neg pos abs round".split():
        answers[name] = stand_in
    for name in "add sub mul truediv floordiv mod pow and or".split():
        answers[name] = answers["r" + name] = stand_in
    for name, answer in answers.items():
        setattr(StandIn, "__%s__" % name, returning(answer))

    for name in ("gt", "ge", "lt", "le"):
        setattr(StandIn, "__%s__" % name, compared(getattr(operator, name)))

    def wrap_like(function, call):
        """Wraps a call as the same kind of function, since frameworks ask which kind it is."""
        if inspect.iscoroutinefunction(function):
            async def wrapper(*args, **kwargs):
                result = call(*args, **kwargs)
                return await result if inspect.iscoroutine(result) else result
        else:
            def wrapper(*args, **kwargs):
                return call(*args, **kwargs)
        return functools.wraps(function)(wrapper)

    def special_name(function):
        name = function.__name__
        return name[2:-2] if name.startswith("__") else ""

    # Holds any text, which fails a test that something was left out.
    class Text(str):
        __contains__ = returning(True)

    instances = {bool: True, int: NUMBER, float: float(NUMBER), str: Text("stand-in")}

    # The class is found late, as it may be defined after the function. isinstance() believes __class__.
    def instance_of(find_class):
        try:
            kind = find_class()
        except NameError:
            return stand_in
        if not isinstance(kind, type):
            return stand_in
        if kind not in instances:
            instances[kind] = type("StandIn", (StandIn,), {"__class__": kind})()
        return instances[kind]

    def hollow_as(find_class):
        return lambda function: hollow(function, find_class)

    def hollow(function, find_class=lambda: None):
        name = special_name(function)
        if inspect.isasyncgenfunction(function):
            async def once(*args, **kwargs):
                yield stand_in
            return functools.wraps(function)(once)
        if inspect.isgeneratorfunction(function) or name == "iter":
            # One item, as contextmanager demands.
            def once(*args, **kwargs):
                yield stand_in
            return functools.wraps(function)(once)
        return wrap_like(function, lambda *args, **kwargs: conversions.get(name, instance_of(find_class)))`;

/** The same rules as for JavaScript: booleans become false, and all else keeps its type and its truthiness. */
const TWIST = `
    # Kept on sys, so that all rewritten modules share it.
    state = vars(sys).setdefault("_surety_state", threading.local())

    # The shift decides which wrong value it is. The level is how far inside the result this part lies.
    def wrong(value, shift=1, level=0):
        def inner(part):
            return wrong(part, shift, level + 1)

        if isinstance(value, bool):
            return False
        if value is None or level > 6 or isinstance(value, (enum.Enum, type)) or type(value).__name__ == "StandIn":
            return value
        if isinstance(value, numbers.Number):
            size = 1 + shift / 1009 if isinstance(value, float) else 1 + shift % 7
            if size == abs(value):
                size += 1
            return type(value)(-size if value.real < 0 else size)
        if isinstance(value, str):
            return "~%d" % shift
        if isinstance(value, tuple):
            return getattr(type(value), "_make", tuple)(map(inner, value))
        if isinstance(value, list):
            longer = value + value[-1:]
            return [wrong(item, shift + at % 2, level + 1) for at, item in enumerate(longer)]
        if isinstance(value, dict):
            return {key: inner(item) for key, item in value.items()}
        if isinstance(value, (set, frozenset)):
            return value and type(value)([*map(inner, value), "stand-in"])
        if inspect.isfunction(value):
            return twist(value)
        if inspect.isgenerator(value):
            return (inner(item) for item in value)
        if not callable(value):
            fields = [*getattr(value, "__dict__", ()), *getattr(type(value), "__slots__", ())]
            for name in fields:
                if not name.startswith("_") and isinstance(getattr(value, name, None), (numbers.Number, str)):
                    object.__setattr__(value, name, inner(getattr(value, name)))
        return value

    def twist_predicate(function):
        return twist(function, False)

    def twist(function, fallback=stand_in):
        # These steer the interpreter, and a wrong answer would break the test for no reason of its own.
        if special_name(function) in ("exit", "aexit", "next", "anext", "getattr", "hash"):
            return function
        if inspect.isasyncgenfunction(function):
            async def each(*args, **kwargs):
                async for item in function(*args, **kwargs):
                    yield wrong(item)
            return functools.wraps(function)(each)
        if inspect.isgeneratorfunction(function):
            def each(*args, **kwargs):
                for item in function(*args, **kwargs):
                    yield wrong(item)
            return functools.wraps(function)(each)
        fallback = conversions.get(special_name(function), fallback)

        async def settle(pending, shift):
            try:
                return wrong(await pending, shift)
            except Exception:
                return fallback

        # Only the outermost call is made wrong, and it never raises: a test that asserts nothing must still pass.
        def call(*args, **kwargs):
            if getattr(state, "inside", False):
                return function(*args, **kwargs)
            state.inside = True
            try:
                shift = 1 + zlib.crc32(ascii((args, kwargs)).encode()) % 97
                result = function(*args, **kwargs)
                return settle(result, shift) if inspect.iscoroutine(result) else wrong(result, shift)
            except Exception:
                return fallback
            finally:
                state.inside = False

        return wrap_like(function, call)`;

const DECORATORS = `
    def procedure(disable):
        """For a function that returns nothing, and must go on doing so."""
        def decorate(function):
            disabled = disable(function)
            if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
                return disabled

            async def finish(pending):
                await pending

            def call(*args, **kwargs):
                result = disabled(*args, **kwargs)
                return finish(result) if inspect.iscoroutine(result) else None

            return wrap_like(function, call)

        return decorate

    def constructor(twisted):
        """It still builds its object, but refuses nothing. Under twist, the fields that it set are made wrong."""
        def decorate(function):
            if special_name(function) in ("new", "getattribute"):
                return function

            def call(self, *args, **kwargs):
                with contextlib.suppress(Exception):
                    function(self, *args, **kwargs)
                    if twisted and special_name(function) in ("init", "post_init") and not getattr(state, "inside", False):
                        wrong(self)

            return wrap_like(function, call)

        return decorate`;

/** Put ahead of a rewritten module's code. It is ASCII, and its names are private, so it fits into any module. */
export const SUPPORT_CODE = `def _surety():
    import contextlib, dis, enum, functools, inspect, numbers, operator, sys, threading, zlib
    from builtins import abs, bool, callable, dict, float, int, iter, list, map, set, str, tuple, type, vars
${STAND_IN}
${TWIST}
${DECORATORS}

    return hollow, hollow_as, twist, twist_predicate, procedure, constructor


_surety_hollow, _surety_hollow_as, _surety_twist, _surety_twist_predicate, _surety_procedure, _surety_constructor = _surety()
`;
