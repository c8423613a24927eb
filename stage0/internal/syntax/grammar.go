package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The grammar is predictive: once an alternative has taken a token, it is the one.
var parser = participle.MustBuild[File](participle.Lexer(layoutLexer{}), participle.UseLookahead(0))

// Name is a name or a string without its quotes.
type Name string

// Capture drops the opening quote that the lexer leaves on the token.
func (n *Name) Capture(values []string) error {
	text, isString := strings.CutPrefix(values[0], `"`)
	if !isString {
		text = strings.TrimPrefix(text, "«")
	}
	*n = Name(text)
	return nil
}

// File is one module.
type File struct {
	Name         Name           `parser:"'module' @Quoted NL"`
	Header       []*HeaderLine  `parser:"(Indent @@+ Dedent)?"`
	Declarations []*Declaration `parser:"@@*"`
}

// HeaderLine is an exports or a uses line.
type HeaderLine struct {
	Pos       lexer.Position
	Exports   []Exported `parser:"( 'exports' @@ (',' @@)*"`
	Module    Name       `parser:"| 'uses' @Quoted"`
	Path      Name       `parser:"  ('from' @String)?"`
	Qualifier Name       `parser:"  ('as' @Word)? ) NL"`
}

// Exported is one name of an exports line.
type Exported struct {
	Name Name `parser:"@Quoted"`
}

// Declaration is a record, a sum, an alias or a function.
type Declaration struct {
	Pos      lexer.Position
	Record   *Record   `parser:"  'record' @@"`
	Sum      *Sum      `parser:"| 'type' @@"`
	Function *Function `parser:"| 'total'? 'function' @@"`
}

// Head is a declaration's name and its type parameters, which stage0 ignores.
type Head struct {
	Name Name `parser:"@Quoted ('of' Quoted ('and' Quoted)*)?"`
}

// Record declares a record.
type Record struct {
	Head   Head    `parser:"@@ NL"`
	Fields []Typed `parser:"Indent (@@ NL)+ Dedent"`
}

// Sum declares a sum, or an alias when it has no variants.
type Sum struct {
	Head     Head       `parser:"@@"`
	Alias    *Type      `parser:"( 'is' @@ NL"`
	Variants []*Variant `parser:"| NL Indent @@+ Dedent )"`
}

// Variant is one case of a sum.
type Variant struct {
	Name   Name    `parser:"'variant' @Quoted"`
	Fields []Typed `parser:"('contains' @@ (',' @@)*)? NL (Indent (@@ ','? NL?)* Dedent)?"`
}

// Typed is a field or a parameter.
type Typed struct {
	IsState bool  `parser:"@'!'?"`
	Name    Name  `parser:"@(Word | Keyword) ':'"`
	Type    *Type `parser:"@@"`
}

// Type is read and then ignored.
type Type struct {
	Inner  *Type      `parser:"( '(' @@ ')' | 'number' | 'string' | 'boolean' | 'null'"`
	Item   *Type      `parser:"| 'list' @@"`
	Parts  []*Type    `parser:"| 'function' ('from' @@ ('and' @@)*)? 'to' @@"`
	Named  *Reference `parser:"| @@"`
	Args   []*Type    `parser:"  ('of' @@ ('and' @@)*)? )"`
	Result *Type      `parser:"('→' @@)?"`
}

// Reference is a bare word, a quoted name, or a word and a quoted name joined by `::`.
type Reference struct {
	Pos    lexer.Position
	Word   Name `parser:"( @Word"`
	Member Name `parser:"  ('::' @Quoted)?"`
	Quoted Name `parser:"| @Quoted )"`
}

// String spells the reference as it was written.
func (r *Reference) String() string {
	switch {
	case r.Member != "":
		return string(r.Word + "::«" + r.Member + "»")
	case r.Word != "":
		return string(r.Word)
	}
	return string("«" + r.Quoted + "»")
}

// Function declares a function. Its header may share the first line.
type Function struct {
	Head       Head            `parser:"@@"`
	Parameters []Typed         `parser:"('accepts' @@ (',' @@)*)?"`
	Result     *Type           `parser:"('returns' @@)? NL"`
	Lines      []*FunctionLine `parser:"Indent @@+ Dedent"`
}

// FunctionLine is a part of the header, an example or the body. A measure is never run.
type FunctionLine struct {
	Parameters []Typed     `parser:"  'accepts' @@ (',' @@)* NL"`
	Result     *Type       `parser:"| 'returns' @@ NL"`
	Measure    *Expression `parser:"| 'decreases' @@ NL?"`
	Example    *Example    `parser:"| 'example' @@"`
	Body       *Expression `parser:"| @@ NL?"`
}

// Example gives arguments by name and the expected result.
type Example struct {
	Pos      lexer.Position
	Title    Name        `parser:"@Quoted NL Indent"`
	Given    []*Given    `parser:"@@*"`
	Expected *Expression `parser:"'expected' @@ NL? Dedent"`
}

// Given is one argument of an example.
type Given struct {
	Name  Name        `parser:"'given' @Word 'equals'"`
	Value *Expression `parser:"@@ NL?"`
}

// Expression is operands joined by binary operators; the generator applies their precedence.
type Expression struct {
	First *Operand     `parser:"@@"`
	Rest  []*Operation `parser:"@@*"`
}

// Operation is an operator with its right operand, or a test of a variant.
type Operation struct {
	Variant  *Reference `parser:"  'is' 'variant' @@"`
	Operator string     `parser:"| @('or' | 'and also' | 'equals' | 'is not equal to' | 'contains' | 'begins with' | 'is greater than' | 'is less than' | 'is at most' | 'is at least' | 'plus' | 'minus' | 'times' | 'divided by' | 'divided wholly by' | 'modulo')"`
	Right    *Operand   `parser:"  @@"`
}

// Operand is a term after any number of `not`s.
type Operand struct {
	Nots []string `parser:"@'not'*"`
	Term *Term    `parser:"@@"`
}

// Term is a primary with its field selections and calls.
type Term struct {
	Pos      lexer.Position
	Primary  *Primary  `parser:"@@"`
	Suffixes []*Suffix `parser:"@@*"`
}

// Suffix selects a field or passes arguments.
type Suffix struct {
	Field     Name    `parser:"  '.' @(Word | Keyword)"`
	Arguments []*Term `parser:"| 'of' @@ ('and' @@)*"`
}

// Primary is a name, a literal, a constructor or a form that starts with a keyword.
type Primary struct {
	Name     *Reference   `parser:"( @@"`
	Fields   *Fields      `parser:"  @@? )"`
	Group    *Expression  `parser:"| '(' @@ ')'"`
	Literal  *Literal     `parser:"| @@"`
	Let      *Let         `parser:"| 'let' @@"`
	If       *If          `parser:"| 'if' @@"`
	Match    *Match       `parser:"| 'match' @@"`
	New      *Constructor `parser:"| @@"`
	List     *List        `parser:"| @@"`
	Update   *Update      `parser:"| '{' NL* @@"`
	Template *Template    `parser:"| @@"`
	Loop     *Loop        `parser:"| @@"`
	Closure  *Closure     `parser:"| 'function' @@"`
	State    Name         `parser:"| '!' @Word"`
	Reason   *Name        `parser:"| 'unreachable' @String"`
	BuiltIn  *BuiltIn     `parser:"| @@"`
}

// Literal is a scalar.
type Literal struct {
	Number string `parser:"  @Number"`
	Text   *Name  `parser:"| @String"`
	Word   string `parser:"| @('true' | 'false' | 'null')"`
}

// Let binds a name or some fields of a record, or updates a variable.
type Let struct {
	Name   Name        `parser:"( @Word"`
	State  Name        `parser:"| '!' @Word"`
	Fields []*Binding  `parser:"| '{' NL* @@+ '}' ) 'equals'"`
	Value  *Expression `parser:"@@ NL?"`
	Body   *Expression `parser:"@@"`
}

// Binding names a field in a destructuring let.
type Binding struct {
	Field Name `parser:"@(Word | Keyword)"`
	Local Name `parser:"('=' @Word)? ','? NL*"`
}

// If has its arms on the same level or in a block.
type If struct {
	Condition *Expression `parser:"@@"`
	Arms      *Arms       `parser:"(@@ | NL Indent @@ Dedent)"`
}

// Arms are the two branches of an If.
type Arms struct {
	Then *Branch `parser:"'then' @@"`
	Else *Branch `parser:"'else' @@"`
}

// Branch is an indented block or an expression.
type Branch struct {
	Value *Expression `parser:"NL Indent @@ NL? Dedent | @@ NL?"`
}

// Match tries its cases in order.
type Match struct {
	Subject *Expression `parser:"@@ NL Indent"`
	Cases   []*Case     `parser:"@@+ Dedent"`
}

// Case has alternatives that bind the same names.
type Case struct {
	Patterns []*Pattern  `parser:"'case' @@ ('or' @@)*"`
	Guard    *Expression `parser:"('where' @@)?"`
	Body     *Branch     `parser:"('then' @@ | NL Indent 'then'? @@ Dedent)"`
}

// Pattern with a bare Name binds it, or with Rest splits a list or a string.
type Pattern struct {
	Pos     lexer.Position
	Word    string          `parser:"  @('empty' | 'any')"`
	Literal *Literal        `parser:"| @@"`
	Name    *Reference      `parser:"| @@"`
	Rest    Name            `parser:"  ( 'and' @Word"`
	Fields  []*FieldPattern `parser:"  | '{' NL* @@* '}' )?"`
}

// FieldPattern without a pattern binds the field under its own name.
type FieldPattern struct {
	Name    Name     `parser:"@(Word | Keyword)"`
	Pattern *Pattern `parser:"('=' @@)? ','? NL*"`
}

// Constructor builds a record or a variant.
type Constructor struct {
	Kind   string     `parser:"@('record' | 'variant')"`
	Name   *Reference `parser:"@@"`
	Fields Fields     `parser:"@@?"`
}

// Fields are the braces of a constructor.
type Fields struct {
	Entries []*Entry `parser:"'{' NL* @@* '}'"`
}

// Entry without a value takes the local of its name.
type Entry struct {
	Pos   lexer.Position
	Name  Name        `parser:"@(Word | Keyword)"`
	Value *Expression `parser:"('=' @@)? ','? NL*"`
}

// List is a list literal.
type List struct {
	Items []*Expression `parser:"'[' NL* (@@ ','? NL*)* ']'"`
}

// Update copies a record with some fields replaced.
type Update struct {
	Subject *Expression `parser:"@@ '|' NL*"`
	Entries []*Entry    `parser:"@@+ '}'"`
}

// Template has a hole after each of its texts but the last.
type Template struct {
	Pieces []*Piece "parser:\"'`' @@+ '`'\""
}

// Piece is a text and the hole after it.
type Piece struct {
	Text Name        `parser:"@String"`
	Hole *Expression `parser:"('{' @@ '}')?"`
}

// Loop is a map, a filter or a fold.
type Loop struct {
	Kind   string      `parser:"@('map' | 'filter' | 'fold')"`
	Source *Expression `parser:"@@"`
	Start  *Expression `parser:"( 'starting with' @@"`
	Sum    Name        `parser:"  'as' @Word 'and' | 'as' | 'where' )"`
	Binder Name        `parser:"@Word"`
	Body   *Expression `parser:"('→' @@ | NL Indent @@ NL? Dedent)"`
}

// Closure is a function value that captures at most one argument. If it has a Body, it is an anonymous
// function, and Name is its first parameter.
type Closure struct {
	Name     *Reference    `parser:"@@"`
	Others   []Parameter   `parser:"( (?= ('and' Word)* '→') ('and' @@)*"`
	Body     *Expression   `parser:"  '→' (NL Indent @@ NL? Dedent | @@)"`
	Captured Name          `parser:"| 'with' @Word 'equal to'"`
	Value    *Term         `parser:" @@"`
	Rest     []*Arithmetic `parser:" @@*)?"`
}

// Parameter belongs to an anonymous function.
type Parameter struct {
	Name Name `parser:"@Word"`
}

// Arithmetic continues a captured value, which ends before a comparison.
type Arithmetic struct {
	Operator string `parser:"@('plus' | 'minus' | 'times' | 'divided by' | 'divided wholly by' | 'modulo')"`
	Right    *Term  `parser:"@@"`
}

// BuiltIn is a built-in form, which its keywords together name.
type BuiltIn struct {
	Unary    string  `parser:"( @('length' | 'empty' | 'head' | 'tail' | 'to text' | 'to number' | 'character code' | 'character by code' | 'hash256')"`
	Operand  *Term   `parser:"  @@"`
	Binary   string  `parser:"| @('item' | 'char' | 'add' | 'prepend' | 'join' | 'split')"`
	Left     *Term   `parser:"  @@"`
	Link     string  `parser:"  @('in' | 'to' | 'by' | 'with')"`
	Right    *Term   `parser:"  @@"`
	Slice    []*Term `parser:"| 'substring' @@ 'from' @@ 'to' @@"`
	Exploded *Term   `parser:"| 'decompose' @@ 'into characters' )"`
}
