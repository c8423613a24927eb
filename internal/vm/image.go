package vm

import (
	"strconv"
	"strings"
)

// node is an atom, or a list of nodes. The image comes from the compiler in the same binary, so a
// malformed one is a broken invariant, and panics.
type node struct {
	atom  string
	items []node
}

func (n node) isAtom() bool { return n.atom != "" }

// form is the atom that a list starts with.
func (n node) form() string {
	if len(n.items) == 0 {
		return ""
	}
	return n.items[0].atom
}

func (n node) position() int { return must(strconv.Atoi(n.atom)) }

func (n node) text() string { return must(strconv.Unquote(n.atom)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic("the image is malformed: " + err.Error())
	}
	return value
}

// parse reads nodes up to a closing bracket or the end, and gives the text after them.
func parse(image string) (items []node, rest string) {
	for image != "" {
		size := 1
		switch image[0] {
		case ' ', '\n':
		case ')':
			return items, image[1:]
		case '(':
			var inner []node
			inner, image = parse(image[1:])
			items, size = append(items, node{items: inner}), 0
		case '"':
			size = len(must(strconv.QuotedPrefix(image)))
			items = append(items, node{atom: image[:size]})
		default:
			size = strings.IndexAny(image, " ()")
			items = append(items, node{atom: image[:size]})
		}
		image = image[size:]
	}
	return items, ""
}
