import type { Tree } from '../language.ts';

/** Under names that nothing in the rewritten file can have. */
export const SUPPORT_IMPORTS =
  'import (suretyerrors "errors"; suretyfmt "fmt"; suretycrc "hash/crc32"; suretyreflect "reflect"; suretytime "time"; suretyunsafe "unsafe")';

/**
 * Builds stand-ins from a function's result types. Nothing in them is nil, zero or empty, and the two trees differ in
 * every scalar, so no exact expectation holds in both: true against false. Errors are nil, but for a check's in twist.
 */
export const supportCode = (tree: Tree, prefix: string): string => `
const ${prefix}Twist = ${tree === 'twist'}

// Its package is this one.
type ${prefix}Here struct{}

// Takes the place of a function's body, and returns a function of the same type as that body.
func ${prefix}Call(refuses bool, body interface{}, args ...interface{}) interface{} {
	number := ${prefix}Number(args)
	for _, arg := range args {
		${prefix}Respond(arg)
	}
	function := suretyreflect.ValueOf(body)
	return suretyreflect.MakeFunc(function.Type(), func([]suretyreflect.Value) []suretyreflect.Value {
		results := ${prefix}Results(function.Type(), number, 0)
		if !${prefix}Twist {
			${prefix}HoldArguments(results, args)
		} else if refuses {
			results[0].Set(suretyreflect.ValueOf(suretyerrors.New("stand-in")))
		}
		${prefix}FillInterfaces(results, function, number)
		return results
	}).Interface()
}

// The number that every scalar is made from: 1 in twist, and in hollow a large one that varies with the arguments.
func ${prefix}Number(args []interface{}) int {
	if ${prefix}Twist {
		return 1
	}
	number := 7919
	for _, arg := range args {
		_, isResponse := arg.(${prefix}Response)
		if !isResponse && suretyreflect.ValueOf(arg).Kind() != suretyreflect.Ptr {
			number += int(suretycrc.ChecksumIEEE([]byte(suretyfmt.Sprintf("%#v", arg))) % 97)
		}
	}
	return number
}

type ${prefix}Response interface{ WriteHeader(int) }

// A handler that wrote nothing would answer 200, which tests expect.
func ${prefix}Respond(arg interface{}) {
	if response, ok := arg.(${prefix}Response); ok {
		response.WriteHeader(299)
	}
}

// Text and lists hold what was passed in, which fails a test that something was left out.
func ${prefix}HoldArguments(results []suretyreflect.Value, args []interface{}) {
	for _, result := range results {
		for _, arg := range args {
			if suretyreflect.TypeOf(arg) != result.Type() {
				continue
			} else if result.Kind() == suretyreflect.String {
				result.SetString(result.String() + " " + suretyreflect.ValueOf(arg).String())
			} else if result.Kind() == suretyreflect.Slice {
				result.Set(suretyreflect.AppendSlice(result, suretyreflect.ValueOf(arg)))
			}
		}
	}
}

// Only the real body knows a type that implements an interface, so it is run once to find out.
func ${prefix}FillInterfaces(results []suretyreflect.Value, body suretyreflect.Value, number int) {
	var actual []suretyreflect.Value
	for i, result := range results {
		if result.Kind() != suretyreflect.Interface || result.Type().String() == "error" {
			continue
		}
		if actual == nil {
			func() {
				defer func() { _ = recover() }()
				actual = body.Call(nil)
			}()
		}
		if actual != nil && !actual[i].IsNil() {
			result.Set(${prefix}Value(actual[i].Elem().Type(), number, 0))
		} else if result.NumMethod() == 0 {
			result.Set(suretyreflect.ValueOf(number))
		}
	}
}

func ${prefix}Results(function suretyreflect.Type, number, depth int) (results []suretyreflect.Value) {
	for i := 0; i < function.NumOut(); i++ {
		results = append(results, ${prefix}Value(function.Out(i), number, depth))
	}
	return results
}

func ${prefix}Value(t suretyreflect.Type, number, depth int) suretyreflect.Value {
	value := suretyreflect.New(t).Elem()
	if depth > 5 {
		return value
	}
	inner := func(t suretyreflect.Type) suretyreflect.Value { return ${prefix}Value(t, number, depth+1) }
	switch kind := t.Kind(); {
	case kind == suretyreflect.Bool:
		value.SetBool(!${prefix}Twist)
	case kind >= suretyreflect.Int && kind <= suretyreflect.Float64:
		value.Set(suretyreflect.ValueOf(number).Convert(t))
	case kind == suretyreflect.String:
		value.SetString(suretyfmt.Sprint("stand-in ", number))
	case kind == suretyreflect.Ptr:
		value.Set(inner(t.Elem()).Addr().Convert(t))
	case kind == suretyreflect.Slice:
		for value.Len() == 0 || (!${prefix}Twist && value.Len() < 7) {
			value.Set(suretyreflect.Append(value, inner(t.Elem())))
		}
	case kind == suretyreflect.Array && t.Len() > 0:
		value.Index(0).Set(inner(t.Elem()))
	case kind == suretyreflect.Map:
		value.Set(suretyreflect.MakeMap(t))
		value.SetMapIndex(inner(t.Key()), inner(t.Elem()))
		if !${prefix}Twist {
			value.SetMapIndex(${prefix}Value(t.Key(), number+1, depth+1), inner(t.Elem()))
		}
	case kind == suretyreflect.Chan:
		channel := suretyreflect.MakeChan(suretyreflect.ChanOf(suretyreflect.BothDir, t.Elem()), 64)
		channel.Send(inner(t.Elem()))
		if t.ChanDir() == suretyreflect.RecvDir {
			channel.Close()
		}
		value.Set(channel.Convert(t))
	case kind == suretyreflect.Func:
		value.Set(suretyreflect.MakeFunc(t, func(args []suretyreflect.Value) []suretyreflect.Value {
			for _, arg := range args {
				${prefix}Respond(arg.Interface())
			}
			return ${prefix}Results(t, number, depth+1)
		}))
	case t == suretyreflect.TypeOf(suretytime.Time{}):
		value.Set(suretyreflect.ValueOf(suretytime.Unix(int64(number)*86400, 0)))
	case kind == suretyreflect.Struct:
		for i := 0; i < t.NumField(); i++ {
			// The private fields of other packages hold such things as the state of a lock.
			if f := t.Field(i); f.PkgPath == "" || f.PkgPath == suretyreflect.TypeOf(${prefix}Here{}).PkgPath() {
				suretyreflect.NewAt(f.Type, suretyunsafe.Pointer(value.Field(i).UnsafeAddr())).Elem().Set(inner(f.Type))
			}
		}
	}
	return value
}
`;
