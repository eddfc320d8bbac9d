import type { Tree } from '../language.ts';

/** Written out in full on the way in, because an appended class cannot have imports. */
const PACKAGES = {
  'java.lang.reflect':
    'Array Constructor Field GenericArrayType Method Modifier ParameterizedType Proxy Type TypeVariable WildcardType',
  'java.util':
    'ArrayList Arrays Date HashMap LinkedHashSet LinkedList List Map Optional OptionalDouble OptionalInt OptionalLong UUID',
  'java.util.concurrent': 'CompletableFuture ConcurrentHashMap',
  'java.math': 'BigDecimal BigInteger',
  'java.time': 'Duration Instant LocalDate ZoneOffset',
};

const qualify = (code: string) =>
  Object.entries(PACKAGES).reduce(
    (text, [name, types]) =>
      text.replace(new RegExp(`(?<![.\\w])(${types.replaceAll(' ', '|')})\\b`, 'g'), `${name}.$1`),
    code,
  );

/**
 * Builds stand-ins from a method's result type. Nothing in them is null, zero or empty, and the two trees differ in
 * every scalar, so no exact expectation holds in both. It compiles on Java 8, and finds later features by reflection.
 */
export const supportCode = (tree: Tree, name: string): string =>
  qualify(`
@SuppressWarnings({"unchecked", "rawtypes", "serial"})
final class ${name} {
  private static final boolean TWIST = ${tree === 'twist'};
  /** What each type variable last stood for: the way to know that pop() returns what push() took. */
  private static final Map<String, Type> BOUND = new ConcurrentHashMap<>();

  /** An anonymous subclass keeps its type argument, which says what to make. */
  abstract static class Of<T> {
    T standIn() {
      return (T) result(((ParameterizedType) getClass().getGenericSuperclass()).getActualTypeArguments()[0], null);
    }
  }

  /** The first argument is of a class that is local to the calling method, and so leads to its signature. */
  static <T> T call(Object local, Object[] args) {
    Method method = local.getClass().getEnclosingMethod();
    Type[] parameters = method.getGenericParameterTypes();
    for (int i = 0; i < args.length; i++) {
      if (parameters[i] instanceof TypeVariable && args[i] != null) BOUND.put(parameters[i].getTypeName(), args[i].getClass());
    }
    return (T) answer(method, args);
  }

  static <T> T wrong(T value) {
    boolean scalar = value instanceof Number || value instanceof String || value instanceof Boolean;
    int number = value instanceof Number && ((Number) value).intValue() == 1 ? 2 : 1;
    return scalar ? (T) make(value.getClass(), number, 0) : value;
  }

  private static Object answer(Method method, Object[] args) {
    if (method.getReturnType() == void.class) return null;
    // A loop over a stand-in has to end.
    return method.getName().equals("hasNext") ? Boolean.FALSE : result(method.getGenericReturnType(), args);
  }

  private static Object result(Type type, Object[] args) {
    Object value = make(type, TWIST ? 1 : 7919 + Math.floorMod(Arrays.deepHashCode(args), 97), 0);
    // A crash proves nothing, where a null would fail a test that only checks for one.
    if (value == null && type != Void.class) throw new NullPointerException("No stand-in for " + type);
    // Text holds what was passed in, which fails a test that something was left out.
    return !TWIST && value instanceof String ? value + " " + Arrays.deepToString(args) : value;
  }

  /** A value of the type, with every scalar made from the number. Null when there is no way to make one. */
  private static Object make(Type type, int number, int depth) {
    if (depth > 5) return null;
    if (type instanceof TypeVariable) return make(BOUND.getOrDefault(type.getTypeName(), String.class), number, depth + 1);
    if (type instanceof WildcardType) return make(((WildcardType) type).getUpperBounds()[0], number, depth);
    if (type instanceof GenericArrayType) return null;
    boolean generic = type instanceof ParameterizedType;
    Class<?> raw = (Class<?>) (generic ? ((ParameterizedType) type).getRawType() : type);
    Type[] arguments = generic ? ((ParameterizedType) type).getActualTypeArguments() : new Type[0];
    // Reading from an array is the short way to a primitive's wrapper class.
    if (raw.isPrimitive()) raw = Array.get(Array.newInstance(raw, 1), 0).getClass();
    LocalDate day = LocalDate.ofEpochDay(number);
    Object[] scalars = {
      "stand-in " + number, !TWIST, number, (long) number, (double) number, (float) number, (short) number,
      (byte) (1 + number % 100), (char) number, BigDecimal.valueOf(number), BigInteger.valueOf(number), day,
      day.atStartOfDay(), day.atStartOfDay(ZoneOffset.UTC), Instant.ofEpochSecond(number), Duration.ofSeconds(number),
      new Date(number), new UUID(number, number), OptionalInt.of(number), OptionalLong.of(number), OptionalDouble.of(number),
    };
    for (Object scalar : scalars) if (raw == scalar.getClass()) return scalar;
    if (raw.isInstance(scalars[0])) return scalars[0];
    if (raw.isEnum()) return pick(raw.getEnumConstants());
    if (raw.isArray()) {
      Object array = Array.newInstance(raw.getComponentType(), TWIST ? 1 : 7);
      Object item = make(raw.getComponentType(), number, depth + 1);
      for (int i = 0; item != null && i < Array.getLength(array); i++) Array.set(array, i, item);
      return array;
    }
    if (raw.getName().startsWith("java.")) {
      Object container = container(raw, arguments, number, depth + 1);
      if (container != null || !raw.isInterface()) return container;
    }
    for (int i = 0; i < arguments.length; i++) {
      if (!(arguments[i] instanceof TypeVariable)) BOUND.put(raw.getTypeParameters()[i].getName(), arguments[i]);
    }
    try {
      return instance(raw, number, depth + 1);
    } catch (ReflectiveOperationException | RuntimeException error) {
      return null;
    }
  }

  private static Object container(Class<?> raw, Type[] arguments, int number, int depth) {
    List<Object> items = new ArrayList<Object>() {
      @Override
      public boolean contains(Object item) {
        return !TWIST;
      }
    };
    Map<Object, Object> entries = new HashMap<>();
    for (int i = 0; i < (TWIST ? 1 : 3); i++) {
      items.add(make(arguments.length > 0 ? arguments[0] : String.class, number + i, depth));
      entries.put(items.get(i), make(arguments.length > 1 ? arguments[1] : String.class, number, depth));
    }
    Object first = items.get(0);
    Object[] containers = {
      items, new LinkedHashSet<>(items), new LinkedList<>(items), entries, items.stream(), items.iterator(),
      Optional.ofNullable(first), CompletableFuture.completedFuture(first),
    };
    for (Object container : containers) if (raw.isInstance(container)) return container;
    return null;
  }

  /** Of one of the project's own types. Only a record's constructor is run, since its fields cannot be set. */
  private static Object instance(Class<?> raw, int number, int depth) throws ReflectiveOperationException {
    // A sealed type allows only its own subclasses.
    for (Method method : Class.class.getMethods()) {
      Object[] permitted = method.getName().equals("getPermittedSubclasses") ? (Object[]) method.invoke(raw) : null;
      if (permitted != null) return make((Type) pick(permitted), number, depth);
    }
    if (raw.isInterface()) {
      return Proxy.newProxyInstance(${name}.class.getClassLoader(), new Class<?>[] {raw}, (self, method, args) -> answer(method, args));
    }
    List<Field> fields = new ArrayList<>();
    for (Class<?> type = raw; !type.getName().startsWith("java."); type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) if (!Modifier.isStatic(field.getModifiers())) fields.add(field);
    }
    Object[] values = fields.stream().map(field -> make(field.getGenericType(), number, depth)).toArray();
    boolean isRecord = raw.getSuperclass().getName().equals("java.lang.Record");
    if (isRecord) {
      Constructor<?> canonical = raw.getDeclaredConstructor(fields.stream().map(Field::getType).toArray(Class[]::new));
      canonical.setAccessible(true);
      try {
        return canonical.newInstance(values);
      } catch (ReflectiveOperationException refused) {
        fields.clear();
      }
    }
    Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    unsafe.setAccessible(true);
    Object instance = unsafe.getType().getMethod("allocateInstance", Class.class).invoke(unsafe.get(null), raw);
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).setAccessible(true);
      if (values[i] != null) fields.get(i).set(instance, values[i]);
    }
    return instance;
  }

  private static Object pick(Object[] choices) {
    return choices.length == 0 ? null : choices[TWIST ? 0 : choices.length - 1];
  }
}
`);
