import { DICT_SOURCE } from "./dict.ts";

/** What older programs call these. */
export const FORMER_NAMES = Object.entries({
  times: "mul",
  timesf: "mulf",
  foldLeft: "foldl_List",
  string_Order_fn: "cmp_String",
});

/** By signature. None takes a function, and each one's result depends on all of its arguments. */
const EXTERNALS = Object.entries({
  "(a: Int, b: Int) -> Int": "add sub mul div mod_Int gcd_Int and_Int or_Int xor_Int shift_left_Int shift_right_Int",
  "(a: Int) -> Int": "not_Int popcount_Int",
  "(a: Float64, b: Float64) -> Float64": "addf subf mulf divf",
  ...Object.fromEntries(
    ["Int", "Float64", "String", "Char"].flatMap((type) => [
      [`(a: ${type}, b: ${type}) -> Comparison`, `cmp_${type}`],
      [`(a: ${type}, b: ${type}) -> Bool`, `eq_${type}`],
    ]),
  ),
  "(a: Int) -> String": "int_to_String",
  "(a: String) -> Option[Int]": "string_to_Int",
  "(a: Char) -> Int": "char_to_Int",
  "(a: Int) -> Option[Char]": "int_to_Char",
  "(a: Char) -> String": "char_to_String",
  "(a: List[Char]) -> String": "char_List_to_String",
  "(a: List[String]) -> String": "concat_String",
  "(a: String) -> Int": "length_String",
  "(a: String) -> Option[(Char, String)]": "uncons_String",
  "(a: String) -> String": "tail_or_empty_String",
  "(a: String, separator: String) -> Option[(String, String)]": "partition_String rpartition_String",
  "(prefix: String, item: a) -> a": "trace",
} as Record<string, string>).flatMap(([signature, names]) => names.split(" ").map((name) => ({ name, signature })));

const SIZES = Array.from({ length: 32 }, (_, index) => index + 1);
const fieldsOfTuple = (size: number): string[] => SIZES.slice(0, size).map((item) => `item${item}`);

/** Whatever takes a function is written in Bosatsu, so that no external has to call back into the program. */
export const PREDEF_SOURCE = `package Bosatsu/Predef

export (
  Unit(), Bool(), Comparison(), Option(), List(), Order(), Test(), Int, Float64, String, Char, Dict,
  ${SIZES.map((size) => `Tuple${size}(), Fn${size},`).join(" ")}
  ${EXTERNALS.map(({ name }) => `${name},`).join(" ")}
  not, and, or, xor, implies, cmp_Bool, eq_Bool, cmp_Comparison, eq_Comparison, div_mod, string_Order,
  foldl_List, foldr_List, map_List, flat_map_List, reverse, reverse_concat, concat, length_List, range,
  replicate_List, build_List, empty_Dict, clear_Dict, add_key, remove_key, get_key, items,
  int_loop, range_fold, uncurry2, uncurry3,
)

struct Unit
${SIZES.map((size) => `struct Tuple${size}(${fieldsOfTuple(size).join(", ")})\nexternal struct Fn${size}`).join("\n")}
enum Bool: False, True
enum Comparison: LT, EQ, GT
enum Option[a]: None, Some(v: a)
enum List[a]: EmptyList, NonEmptyList(head: a, tail: List[a])
struct Order[a](to_Fn: (a, a) -> Comparison)
enum Test: Assertion(value: Bool, message: String), TestSuite(name: String, tests: List[Test])
external struct Int
external struct Float64
external struct String
external struct Char

${EXTERNALS.map(({ name, signature }) => `external def ${name}${signature}`).join("\n")}

def not(a: Bool) -> Bool: False if a else True
def and(a: Bool, b: Bool) -> Bool: b if a else False
def or(a: Bool, b: Bool) -> Bool: True if a else b
def xor(a: Bool, b: Bool) -> Bool: not(b) if a else b
def implies(a: Bool, b: Bool) -> Bool: b if a else True
def eq_Bool(a: Bool, b: Bool) -> Bool: b if a else not(b)
def cmp_Bool(a: Bool, b: Bool) -> Comparison: cmp_Int(1 if a else 0, 1 if b else 0)

def rank(comparison):
  match comparison:
    case LT: 0
    case EQ: 1
    case GT: 2

def cmp_Comparison(a: Comparison, b: Comparison) -> Comparison: cmp_Int(rank(a), rank(b))
def eq_Comparison(a: Comparison, b: Comparison) -> Bool: eq_Int(rank(a), rank(b))
def div_mod(a: Int, b: Int) -> (Int, Int): (div(a, b), mod_Int(a, b))
string_Order: Order[String] = Order(cmp_String)

def foldl_List(list: List[a], start: b, step: (b, a) -> b) -> b:
  loop list:
    case NonEmptyList(item, rest): foldl_List(rest, step(start, item), step)
    case EmptyList: start

def reverse_concat(reversed: List[a], rest: List[a]) -> List[a]:
  loop reversed:
    case NonEmptyList(item, more): reverse_concat(more, NonEmptyList(item, rest))
    case EmptyList: rest

def reverse(list: List[a]) -> List[a]: reverse_concat(list, EmptyList)
def concat(first: List[a], second: List[a]) -> List[a]: reverse_concat(reverse(first), second)
def length_List(list: List[a]) -> Int: foldl_List(list, 0, (count, _) -> add(count, 1))
def build_List(build: ((a, b) -> b, b) -> b) -> List[a]: build(NonEmptyList, EmptyList)

def foldr_List(list: List[a], step: (a, b) -> b, start: b) -> b:
  foldl_List(reverse(list), start, (total, item) -> step(item, total))

def map_List(list: List[a], change: a -> b) -> List[b]:
  reverse(foldl_List(list, EmptyList, (done, item) -> NonEmptyList(change(item), done)))

def flat_map_List(list: List[a], expand: a -> List[b]) -> List[b]:
  reverse(foldl_List(list, EmptyList, (done, item) -> reverse_concat(expand(item), done)))

def range_onto(count, rest):
  if cmp_Int(count, 0) matches GT:
    last = sub(count, 1)
    range_onto(last, NonEmptyList(last, rest))
  else: rest

def range(count: Int) -> List[Int]: range_onto(count, EmptyList)
def replicate_List(item: a, count: Int) -> List[a]: map_List(range(count), _ -> item)

def int_loop(count: Int, state: a, step: (Int, a) -> (Int, a)) -> a:
  if cmp_Int(count, 0) matches GT:
    (next_count, next_state) = step(count, state)
    int_loop(next_count, next_state, step) if cmp_Int(next_count, count) matches LT else next_state
  else: state

def range_fold(low: Int, high: Int, start: a, step: (a, Int) -> a) -> a:
  range_fold(add(low, 1), high, step(start, low), step) if cmp_Int(low, high) matches LT else start

def uncurry2(curried: a -> b -> r) -> (a, b) -> r: (a, b) -> curried(a)(b)
def uncurry3(curried: a -> b -> c -> r) -> (a, b, c) -> r: (a, b, c) -> curried(a)(b)(c)
${DICT_SOURCE}`;
