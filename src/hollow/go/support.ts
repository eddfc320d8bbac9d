import type { Tree } from '../language.ts';

export const SUPPORT_IMPORTS =
  'import (suretyerrors "errors"; suretyfmt "fmt"; suretycrc "hash/crc32"; suretyreflect "reflect"; suretytime "time"; suretyunsafe "unsafe")';

/**
 * Builds stand-ins from a function's result types. Nothing in them is nil, zero or empty, and the two trees differ in
 * every scalar, so no exact expectation holds in both: true against false, a nil error against a real one.
 */
export const supportCode = (tree: Tree, prefix: string): string => `
const ${prefix}Twist = ${tree === 'twist'}

type ${prefix}Here struct{}

func ${prefix}Call(body interface{}, args ...interface{}) interface{} {
	number := 1
	if !${prefix}Twist {
		number = 7919
	}
	for _, arg := range args {
		if response, ok := arg.(interface{ WriteHeader(int) }); ok {
			response.WriteHeader(299)
		} else if !${prefix}Twist && suretyreflect.ValueOf(arg).Kind() != suretyreflect.Ptr {
			number += int(suretycrc.ChecksumIEEE([]byte(suretyfmt.Sprintf("%#v", arg))) % 97)
		}
	}
	function := suretyreflect.ValueOf(body)
	return suretyreflect.MakeFunc(function.Type(), func([]suretyreflect.Value) []suretyreflect.Value {
		results := ${prefix}Results(function.Type(), number, 0)
		// Only the real body knows a type that implements an interface.
		var actual []suretyreflect.Value
		for i, result := range results {
			// Text and lists hold what was passed in, which fails a test that something was left out.
			for _, arg := range args {
				if ${prefix}Twist || suretyreflect.TypeOf(arg) != result.Type() {
					continue
				} else if result.Kind() == suretyreflect.String {
					result.SetString(result.String() + " " + suretyreflect.ValueOf(arg).String())
				} else if result.Kind() == suretyreflect.Slice {
					result.Set(suretyreflect.AppendSlice(result, suretyreflect.ValueOf(arg)))
				}
			}
			if result.Kind() != suretyreflect.Interface || result.Type().String() == "error" {
				continue
			}
			if actual == nil {
				func() {
					defer func() { _ = recover() }()
					actual = function.Call(nil)
				}()
			}
			if actual != nil && !actual[i].IsNil() {
				result.Set(${prefix}Value(actual[i].Elem().Type(), number, 0))
			} else if result.NumMethod() == 0 {
				result.Set(suretyreflect.ValueOf(number))
			}
		}
		return results
	}).Interface()
}

func ${prefix}Results(function suretyreflect.Type, number, depth int) (results []suretyreflect.Value) {
	for i := 0; i < function.NumOut(); i++ {
		result := ${prefix}Value(function.Out(i), number, depth)
		if ${prefix}Twist && result.Type().String() == "error" {
			result.Set(suretyreflect.ValueOf(suretyerrors.New("stand-in")))
		}
		results = append(results, result)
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
				if response, ok := arg.Interface().(interface{ WriteHeader(int) }); ok {
					response.WriteHeader(299)
				}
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
