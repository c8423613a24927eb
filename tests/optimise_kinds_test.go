package tests

import (
	"fmt"
	"strings"
)

// A kind is a type of generated data, with what a program can do to a value of it. In a template, $s is
// the value, $n is a number, and both stand for names.
type kind struct {
	spelling string
	// fresh makes a value from $n, and digest a number from $s that shows any change to it.
	fresh, digest string
	// mark gives a new version that keeps all of $s and adds $n. The updates, mark among them, give any new version.
	mark    string
	updates []string
	// sharings are updates that use some part of $s twice.
	sharings []string
	// part gives a value of the inner kind that $s holds, if there is such a kind.
	part  string
	inner *kind
}

func fill(template, s, n string) string {
	return "(" + strings.NewReplacer("$s", s, "$n", n).Replace(template) + ")"
}

// call declares a function of a value and a number, and gives the template that calls it on any two expressions.
func (f *family) call(k *kind, result, body string) string {
	name := f.name("Step")
	f.function(name, "s: "+k.spelling+", n: number", result, strings.NewReplacer("$s", "s", "$n", "n").Replace(body))
	return name + " of $s and $n"
}

// changed is some update of an expression, which need not be a name.
func (f *family) changed(k *kind, value, n string) string {
	return fill(f.call(k, k.spelling, pick(f.generator, k.updates...)), value, n)
}

// finish puts a kind's digest in a function, so that it too applies to any expression, and keeps a few of its updates.
// Which of them a program uses decides how its lists are laid out.
func (f *family) finish(k *kind, updates ...string) *kind {
	name := f.name("Digest")
	f.function(name, "s: "+k.spelling, "number", strings.ReplaceAll(k.digest, "$s", "s"))
	k.digest = name + " of $s"
	k.updates = []string{k.mark, pick(f.generator, updates...), pick(f.generator, updates...), updates[0]}
	return k
}

func (f *family) kind(depth int) *kind {
	if depth == 0 {
		return pick(f.generator, f.array, f.array, f.array, f.stack, f.stack, f.text, f.plainTree)()
	}
	wrap := pick(f.generator, f.rows, f.rows, f.record, f.record, f.wideRecord, f.choice, f.tree, f.table)
	return wrap(f.kind(depth - 1))
}

// item is a number, or a record that no other family has: the library's functions are copied for each type, so
// one family's use of them on numbers would bear on every other's.
func (f *family) item() (k *kind, isOwn bool) {
	if f.IntN(2) == 0 {
		return &kind{spelling: "number", fresh: "$n", digest: "$s", updates: []string{"$s plus $n"}}, false
	}
	name := f.name("Item")
	f.declare("record %s\n  size: number\n  tag: string", name)
	return &kind{
		spelling: name, fresh: name + ` {size = $n, tag = "t"}`, digest: "$s.size",
		updates: []string{"{$s | size = $s.size plus $n}"},
	}, true
}

const somePosition = "(($n modulo (length $s)) plus 1)"

func listDigest(item *kind) string {
	return "fold $s starting with 1 as sum and one → «Mix» of sum and " + fill(item.digest, "one", "")
}

func (f *family) array() *kind {
	item, isOwn := f.item()
	made, next := fill(item.fresh, "", "$n"), fill(item.updates[0], "one", "$n")
	k := &kind{spelling: "(list " + item.spelling + ")", digest: listDigest(item), mark: "add " + made + " to $s"}
	k.fresh = pick(f.generator,
		fmt.Sprintf("[%s, %s, %s]", made, fill(item.fresh, "", "2"), made),
		fmt.Sprintf("[%s, %s]", fill(item.fresh, "", "7"), fill(item.fresh, "", "8")),
		"map («Range to» of 4) as i → "+fill(item.fresh, "", "(i plus $n)"))
	updates := []string{
		"lists::«Replace» of $s and " + somePosition + " and " + made,
		"map $s as one → " + next,
		"filter $s where one → " + fill(item.digest, "one", "") + " is not equal to $n",
		"if (length $s) is at most 2 then $s else tail $s",
		"fold [1, 2] starting with $s as all and i → add " + made + " to all",
		"map («Range to» of (length $s)) as i → item ((length $s) plus 1 minus i) in $s",
		"fold $s starting with [" + made + "] as all and one → add " + next + " to all",
		"map (lists::«Number» of $s) as one → if one.position equals 2 then " + made + " else one.value",
	}
	updates = append(updates, f.setter(k, next))
	k.sharings = []string{
		"fold $s starting with $s as all and one → lists::«Replace» of all and (length all) and " + next,
		"if (length $s) is greater than 9 then $s else fold $s starting with $s as all and one → add one to all",
		"if empty $s then $s else fold (add " + made + " to (tail $s)) starting with (tail $s) as all and one → " +
			"lists::«Replace» of all and 1 and (head $s)",
	}
	if isOwn {
		updates = append(updates,
			"lists::«Concat» of $s and ["+made+"]",
			"lists::«Concat» of ["+made+"] and $s",
			"add "+made+" to (lists::«Take» of $s and 3)",
			"add "+made+" to (lists::«Drop» of $s and 1)",
			"lists::«Reverse» of $s",
			"prepend "+made+" to $s")
		k.sharings = append(k.sharings,
			"lists::«Concat» of (add "+made+" to (lists::«Take» of $s and 2)) and (lists::«Drop» of $s and 1)")
	}
	return f.finish(k, updates...)
}

// setter is an update of one item of a list, written as a recursion. In changed, the old item is "one".
func (f *family) setter(k *kind, changed string) string {
	name := f.name("Set")
	body := fmt.Sprintf("match s\n  case empty then []\n  case one and rest\n"+
		"    if i equals 1 then prepend %s to rest else prepend one to (%s of rest and (i minus 1) and n)",
		fill(changed, "", "n"), name)
	f.function(name, "s: "+k.spelling+", i: number, n: number", k.spelling, body)
	return name + " of $s and " + somePosition + " and $n"
}

func (f *family) stack() *kind {
	item, _ := f.item()
	made := fill(item.fresh, "", "$n")
	k := &kind{spelling: "(list " + item.spelling + ")", digest: listDigest(item), mark: "prepend " + made + " to $s"}
	k.fresh = pick(f.generator, "["+made+"]", "prepend "+made+" to (prepend "+made+" to [])", "[]")
	k.sharings = []string{
		"if empty $s then $s else prepend (head $s) to (prepend " + made + " to (tail $s))",
		"fold (prepend " + made + " to (if empty $s then $s else tail $s)) starting with $s as all and one → " +
			"if (length all) is greater than 9 then all else prepend one to all",
	}
	return f.finish(k,
		"if empty $s then $s else prepend "+made+" to (tail $s)",
		"if empty $s then $s else tail $s",
		"fold $s starting with [] as all and one → prepend one to all",
		"prepend "+made+" to (prepend "+made+" to $s)")
}

func (f *family) text() *kind {
	const letter = "(to text ($n modulo 10))"
	k := &kind{spelling: "string", fresh: pick(f.generator, `"я"`, "`ab{$n}`"), mark: "join $s with " + letter}
	k.digest = "fold (decompose $s into characters) starting with 1 as sum and c → «Mix» of sum and (character code c)"
	k.sharings = []string{"if (length $s) is greater than 30 then $s else join (join $s with " + letter + ") with $s"}
	return f.finish(k,
		"join "+letter+" with $s",
		"if empty $s then $s else join (substring $s from 1 to ((length $s) minus 1)) with "+letter,
		"if empty $s then $s else substring $s from 2 to (length $s)",
		`join (split $s by "1") by "ё"`,
		"`({$s})`")
}

func (f *family) rows(inner *kind) *kind {
	made := fill(inner.fresh, "", "$n")
	k := &kind{spelling: "(list " + inner.spelling + ")", digest: listDigest(inner), inner: inner}
	k.fresh = pick(f.generator, "["+made+", "+made+"]", "map («Range to» of 3) as row → "+made)
	k.mark, k.part = "add "+made+" to $s", "item "+somePosition+" in $s"
	last := "lists::«Replace» of $s and (length $s) and "
	k.sharings = []string{
		last + "(head $s)",
		"add " + f.changed(inner, "(head $s)", "$n") + " to $s",
		"map $s as row → head $s",
		last + f.changed(inner, "(head $s)", "$n"),
	}
	return f.finish(k,
		"lists::«Replace» of $s and "+somePosition+" and "+f.changed(inner, "("+k.part+")", "$n"),
		"map $s as row → "+f.changed(inner, "row", "$n"),
		f.setter(k, f.changed(inner, "one", "$n")),
		last+made,
		"lists::«Replace» of ("+last+"(head $s)) and 1 and (item (length $s) in $s)",
		"add "+f.changed(inner, "(head $s)", "$n")+" to (tail $s)")
}

func (f *family) record(inner *kind) *kind     { return f.recordWith(inner, 1) }
func (f *family) wideRecord(inner *kind) *kind { return f.recordWith(inner, 14) }

func (f *family) recordWith(inner *kind, counters int) *kind {
	name, made := f.name("State"), fill(inner.fresh, "", "$n")
	var fields, values string
	for i := range counters {
		fields, values = fields+fmt.Sprintf("\n  n%d: number", i), values+fmt.Sprintf(", n%d = %d", i, i)
	}
	f.declare("record %s\n  left: %s\n  right: %[2]s%s", name, inner.spelling, fields)
	k := &kind{spelling: name, inner: inner, part: "$s.left", mark: "{$s | n0 = «Mix» of $s.n0 and $n}"}
	k.fresh = fmt.Sprintf("%s {left = %s, right = %[2]s%s}", name, made, values)
	k.digest = fmt.Sprintf("«Mix» of («Mix» of $s.n0 and %s) and %s",
		fill(inner.digest, "$s.left", ""), fill(inner.digest, "$s.right", ""))
	left, right := f.changed(inner, "$s.left", "$n"), f.changed(inner, "$s.right", "$n")
	k.sharings = []string{
		"{$s | right = $s.left}",
		"{$s | right = " + left + "}",
		"{$s | left = " + left + ", n0 = " + fill(inner.digest, "$s.left", "") + "}",
	}
	return f.finish(k,
		"{$s | left = "+left+"}",
		"{$s | right = "+right+", n0 = $s.n0 plus 1}",
		"{$s | left = "+left+", right = "+right+"}",
		"{$s | left = $s.right, right = "+left+"}")
}

func (f *family) choice(inner *kind) *kind {
	name, none, one, two := f.name("Choice"), f.name("None"), f.name("One"), f.name("Two")
	f.declare("type %s\n  variant %s\n  variant %s contains a: %s\n"+
		"  variant %s contains a: %[4]s, b: %[4]s, count: number", name, none, one, inner.spelling, two)
	k, made := &kind{spelling: name, inner: inner}, fill(inner.fresh, "", "$n")
	cases := func(ofNone, ofOne, ofTwo string) string {
		return fmt.Sprintf("match $s\n  case %s then %s\n  case %s {a} then %s\n  case %s {a, b, count} then %s",
			none, ofNone, one, ofOne, two, ofTwo)
	}
	changed, digest := f.changed(inner, "a", "$n"), fill(inner.digest, "a", "")
	k.fresh = one + " {a = " + made + "}"
	k.digest = cases("0", digest, "«Mix» of («Mix» of count and "+digest+") and "+fill(inner.digest, "b", ""))
	k.part = f.call(k, inner.spelling, cases(made, "a", "b"))
	k.mark = f.call(k, name,
		cases(k.fresh, two+" {a, b = "+made+", count = $n}", two+" {a, b, count = «Mix» of count and $n}"))
	k.sharings = []string{
		f.call(k, name, cases("$s", two+" {a, b = a, count = 0}", two+" {a = "+changed+", b = a, count}")),
	}
	return f.finish(k,
		f.call(k, name, cases(k.fresh, one+" {a = "+changed+"}", two+" {a = b, b = "+changed+", count}")),
		f.call(k, name, cases("$s", none, one+" {a = "+changed+"}")))
}

func (f *family) plainTree() *kind {
	item, _ := f.item()
	k := f.tree(item)
	k.inner = nil
	return k
}

func (f *family) tree(inner *kind) *kind {
	name, leaf, node := f.name("Tree"), f.name("Leaf"), f.name("Node")
	f.declare("type %s\n  variant %s\n  variant %s contains left: %[1]s, key: number, value: %[4]s, right: %[1]s",
		name, leaf, node, inner.spelling)
	k, made := &kind{spelling: name, inner: inner}, fill(inner.fresh, "", "$n")
	// In the second case, $self calls the function that is being declared.
	walk := func(result, ofLeaf, ofNode string) string {
		self := f.name("Walk")
		body := fmt.Sprintf("match s\n  case %s then %s\n  case %s {left, key, value, right}\n    %s",
			leaf, ofLeaf, node, ofNode)
		f.function(self, "s: "+name+", n: number", result, strings.NewReplacer("$self", self, "$n", "n").Replace(body))
		return self + " of $s and $n"
	}
	built := func(left, value, right string) string {
		return fmt.Sprintf("%s {left = %s, key, value = %s, right = %s}", node, left, value, right)
	}
	const lower, upper = "($self of left and n)", "($self of right and n)"
	changed := f.changed(inner, "value", "n")
	k.fresh = fmt.Sprintf("%s {left = %s, key = $n modulo 7, value = %s, right = %[2]s}", node, leaf, made)
	mixed := "«Mix» of («Mix» of " + lower + " and " + fill(inner.digest, "value", "") + ") and " + upper
	k.digest = fill(walk("number", "1", mixed), "$s", "0")
	k.part = walk(inner.spelling, made, "value")
	k.mark = walk(name, k.fresh, fmt.Sprintf(
		"if (n modulo 7) is less than key then %s else if (n modulo 7) equals key then %s else %s",
		built(lower, "value", "right"), built("left", changed, "right"), built("left", "value", upper)))
	k.sharings = []string{
		walk(name, leaf, built("left", changed, "left")),
		walk(name, leaf, built(leaf, changed, "s")),
	}
	rotated := fmt.Sprintf("match left\n      case %s then s\n"+
		"      case %s {left = a, key = k, value = v, right = b}\n"+
		"        %[2]s {left = a, key = k, value = v, right = %s}", leaf, node, built("b", "value", "right"))
	return f.finish(k,
		walk(name, leaf, built(lower, changed, upper)),
		walk(name, leaf, built(upper, "value", lower)),
		walk(name, leaf, rotated),
		walk(name, leaf, "if left is variant "+leaf+" then right else "+built(lower, "value", "right")))
}

// table is one of the library's maps. Its values are in a record of its own, to keep its nodes apart.
func (f *family) table(inner *kind) *kind {
	library, key := "number-maps::", "($n modulo 5)"
	if f.IntN(2) == 0 {
		library, key = "text-maps::", "(to text ($n modulo 5))"
	}
	entry := f.name("Entry")
	f.declare("record %s\n  held: %s", entry, inner.spelling)
	holding := func(value string) string { return entry + " {held = " + value + "}" }
	insert := func(table, key, value string) string {
		return library + "«Insert» of " + table + " and " + key + " and " + holding(value)
	}
	made := fill(inner.fresh, "", "$n")
	k := &kind{spelling: "(" + library + "«Map» of " + entry + ")", inner: inner}
	k.fresh = insert(library+"«Empty»", key, made)
	k.digest = "fold (" + library + "«Values» of $s) starting with 1 as sum and one → «Mix» of sum and " +
		fill(inner.digest, "one.held", "")
	k.part = "(" + library + "«Find or» of $s and " + key + " and " + holding(made) + ").held"
	k.mark = insert("$s", key, f.changed(inner, "("+k.part+")", "$n"))
	k.sharings = []string{insert("$s", fill(key, "", "($n plus 1)"), "("+k.part+")")}
	return f.finish(k, insert("$s", key, made), library+"«Remove» of $s and "+key)
}
