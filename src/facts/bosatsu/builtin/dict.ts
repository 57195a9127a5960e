/** The Predef's `Dict`: a persistent AA tree, in which a left child is always a level below its parent. */
export const DICT_SOURCE = `
enum Tree[k, v]: Tip, Node(level: Int, before: Tree[k, v], key: k, value: v, after: Tree[k, v])
struct Dict[k, v](order: Order[k], tree: Tree[k, v])

def level_of(tree):
  match tree:
    case Node { level, ... }: level
    case Tip: 0

def skew(tree):
  match tree:
    case Node(n, Node(m, a, k1, v1, b), k2, v2, c) if eq_Int(n, m): Node(n, a, k1, v1, Node(n, b, k2, v2, c))
    case _: tree

def split(tree):
  match tree:
    case Node(n, a, k1, v1, Node(_, b, k2, v2, c)) if eq_Int(n, level_of(c)):
      Node(add(n, 1), Node(n, a, k1, v1, b), k2, v2, c)
    case _: tree

def inserted(tree, compare, key, value):
  recur tree:
    case Tip: Node(1, Tip, key, value, Tip)
    case Node(n, a, k, v, b):
      match compare(key, k):
        case EQ: Node(n, a, key, value, b)
        case LT: split(skew(Node(n, inserted(a, compare, key, value), k, v, b)))
        case GT: split(skew(Node(n, a, k, v, inserted(b, compare, key, value))))

def change_after(tree, change):
  match tree:
    case Node(n, a, k, v, b): Node(n, a, k, v, change(b))
    case Tip: Tip

def at_most_level(tree, top):
  match tree:
    case Node(n, a, k, v, b) if cmp_Int(n, top) matches GT: Node(top, a, k, v, b)
    case _: tree

def mended(n, a, k, v, b):
  lowest = level_of(a) if cmp_Int(level_of(a), level_of(b)) matches LT else level_of(b)
  top = add(lowest, 1) if cmp_Int(lowest, n) matches LT else n
  skewed = skew(Node(top, a, k, v, at_most_level(b, top))).change_after(t -> skew(t).change_after(skew))
  split(skewed).change_after(split)

def first_entry(tree, fallback):
  loop tree:
    case Tip: fallback
    case Node(_, a, k, v, _): first_entry(a, (k, v))

def removed(tree, compare, key):
  recur tree:
    case Tip: Tip
    case Node(n, a, k, v, b):
      match (compare(key, k), b):
        case (LT, _): mended(n, removed(a, compare, key), k, v, b)
        case (GT, _): mended(n, a, k, v, removed(b, compare, key))
        case (EQ, Tip): a
        case (EQ, _):
          (next_key, next_value) = first_entry(b, (k, v))
          mended(n, a, next_key, next_value, removed(b, compare, next_key))

def found(tree, compare, key):
  loop tree:
    case Tip: None
    case Node(_, a, k, v, b):
      match compare(key, k):
        case EQ: Some(v)
        case LT: found(a, compare, key)
        case GT: found(b, compare, key)

def entries_onto(tree, rest):
  recur tree:
    case Tip: rest
    case Node(_, a, k, v, b): entries_onto(a, [(k, v), *entries_onto(b, rest)])

def empty_Dict(order: Order[k]) -> Dict[k, v]: Dict(order, Tip)

def clear_Dict(dict: Dict[k, v]) -> Dict[k, v]: Dict { tree: Tip, ..dict }

def add_key(dict: Dict[k, v], key: k, value: v) -> Dict[k, v]:
  Dict(Order(compare) as order, tree) = dict
  Dict(order, inserted(tree, compare, key, value))

def remove_key(dict: Dict[k, v], key: k) -> Dict[k, v]:
  Dict(Order(compare) as order, tree) = dict
  Dict(order, removed(tree, compare, key))

def get_key(dict: Dict[k, v], key: k) -> Option[v]:
  Dict(Order(compare), tree) = dict
  found(tree, compare, key)

def items(dict: Dict[k, v]) -> List[(k, v)]:
  Dict(_, tree) = dict
  entries_onto(tree, [])

def dict_keeping_last(entries: List[(String, v)]) -> Dict[String, v]:
  foldl_List(entries, empty_Dict(string_Order), (dict, (key, value)) -> add_key(dict, key, value))

def dict_keeping_first(entries: List[(String, v)]) -> Dict[String, v]: dict_keeping_last(reverse(entries))
`;
