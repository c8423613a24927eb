// Package syntax reads the bootstrap subset of flang: a layout lexer under a participle grammar.
package syntax

import (
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The values of names and strings start with their opening quote, so none equals a keyword.
const (
	keywordToken lexer.TokenType = iota + 1
	wordToken
	quotedToken
	stringToken
	numberToken
	signToken
	newlineToken
	indentToken
	dedentToken
)

// The keywords of the grammar, and the foreign ones: those that the full language reserves or would
// glue together, so that reading them as names would change a program's meaning.
var (
	keywords = wordSet(`module,exports,uses,record,type,variant,is,total,function,accepts,returns,decreases,
requires,ensures,example,given,expected,let,if,then,else,match,case,any,of,and,and also,or,not,with,from,to,in,
by,as,where,starting with,map,filter,fold,length,head,tail,empty,list,item,add,prepend,char,character code,
character by code,decompose,into characters,substring,join,split,contains,begins with,to number,to text,hash256,
plus,minus,times,divided by,modulo,equals,equal to,is not equal to,is greater than,is less than,is at most,
is at least,divided wholly by,true,false,null,number,string,boolean,unreachable`)
	foreign = wordSet(`only,object,structure,is defined as,may be,for all,such that,there is,namely,into,onto,at,
field,head and tail,empty list,list of,to number or failure,integer part,multiplied by,percent,percents,
with overflow,not equals,greater than,less than,at most,at least,yes,no,flag,money,date,u8,u16,u32,u64,i8,i16,
i32,i64,starts with,with budget,with mailbox,by property,by example,in monad,maps to,map to,in data,find where,
nested object,exact integer,exact fraction`)
)

func wordSet(commaSeparated string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.SplitSeq(commaSeparated, ",") {
		set[strings.TrimSpace(word)] = true
	}
	return set
}

var (
	wordPattern   = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*`)
	numberPattern = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?`)
)

type layoutLexer struct{}

func (layoutLexer) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Keyword": keywordToken, "Word": wordToken, "Quoted": quotedToken,
		"String": stringToken, "Number": numberToken, "Sign": signToken,
		"NL": newlineToken, "Indent": indentToken, "Dedent": dedentToken,
	}
}

func (layoutLexer) Lex(file string, source io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(source)
	if err != nil {
		return nil, err
	}
	s := &scanner{levels: []int{0}, at: lexer.Position{Filename: file, Line: 1, Column: 1}}
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		s.rest, s.at.Line, s.at.Column = strings.TrimRight(line, "\r\n"), number, 1
		if err := s.line(); err != nil {
			return nil, err
		}
	}
	for range s.levels[1:] {
		s.emit(dedentToken, "end of block", 0)
	}
	s.tokens = withoutClaims(s.tokens)
	return s, nil
}

type scanner struct {
	rest     string
	at       lexer.Position
	levels   []int
	brackets []byte
	tokens   []lexer.Token
}

func (s *scanner) Next() (lexer.Token, error) {
	if len(s.tokens) == 0 {
		return lexer.EOFToken(s.at), nil
	}
	token := s.tokens[0]
	s.tokens = s.tokens[1:]
	return token, nil
}

// emit adds a token that takes up the next size bytes.
func (s *scanner) emit(kind lexer.TokenType, value string, size int) {
	s.tokens = append(s.tokens, lexer.Token{Type: kind, Value: value, Pos: s.at})
	s.skip(size)
}

func (s *scanner) skip(size int) {
	s.at.Column += utf8.RuneCountInString(s.rest[:size])
	s.rest = s.rest[size:]
}

// hasCode skips blanks and tells whether a token is left on the line.
func (s *scanner) hasCode() bool {
	s.skip(len(s.rest) - len(strings.TrimLeft(s.rest, " ")))
	return s.rest != "" && !strings.HasPrefix(s.rest, "//")
}

func (s *scanner) line() error {
	if !s.hasCode() {
		return nil
	}
	if len(s.brackets) == 0 {
		if err := s.indent(s.at.Column - 1); err != nil {
			return err
		}
	}
	for s.hasCode() {
		if err := s.token(); err != nil {
			return err
		}
	}
	if len(s.brackets) == 0 || s.brackets[len(s.brackets)-1] != '(' {
		s.emit(newlineToken, "end of line", 0)
	}
	return nil
}

func (s *scanner) indent(width int) error {
	if width > s.levels[len(s.levels)-1] {
		s.levels = append(s.levels, width)
		s.emit(indentToken, "indented block", 0)
	}
	for width < s.levels[len(s.levels)-1] {
		s.levels = s.levels[:len(s.levels)-1]
		s.emit(dedentToken, "end of block", 0)
	}
	if width != s.levels[len(s.levels)-1] {
		return participle.Errorf(s.at, "this indentation matches no enclosing line")
	}
	return nil
}

func (s *scanner) token() error {
	switch c := s.rest[0]; {
	case strings.HasPrefix(s.rest, "«"):
		return s.quoted(quotedToken, "«", "»")
	case strings.HasPrefix(s.rest, `"""`):
		return participle.Errorf(s.at, "text blocks are outside the bootstrap subset")
	case c == '"':
		return s.quoted(stringToken, `"`, `"`)
	case c == '`':
		return s.template()
	case strings.HasPrefix(s.rest, "→"):
		s.emit(signToken, "→", len("→"))
	case strings.HasPrefix(s.rest, "::"):
		s.emit(signToken, "::", 2)
	case strings.IndexByte("([{", c) >= 0:
		s.brackets = append(s.brackets, c)
		s.emit(signToken, s.rest[:1], 1)
	case strings.IndexByte(")]}", c) >= 0:
		if len(s.brackets) == 0 {
			return participle.Errorf(s.at, "this %q closes no bracket", c)
		}
		s.brackets = s.brackets[:len(s.brackets)-1]
		s.emit(signToken, s.rest[:1], 1)
	case strings.IndexByte(":,.=|!", c) >= 0:
		s.emit(signToken, s.rest[:1], 1)
	default:
		return s.wordOrNumber()
	}
	return nil
}

// wordOrNumber takes the longest keyword of up to four words, or else one name.
func (s *scanner) wordOrNumber() error {
	if digits := numberPattern.FindString(s.rest); digits != "" {
		s.emit(numberToken, digits, len(digits))
		return nil
	}
	name := wordPattern.FindString(s.rest)
	if name == "" {
		character, _ := utf8.DecodeRuneInString(s.rest)
		return participle.Errorf(s.at, "the character %q is outside the bootstrap subset", character)
	}
	kind, size := wordToken, len(name)
	for end, words := size, 1; words <= 4; words++ {
		if phrase := strings.ToLower(s.rest[:end]); keywords[phrase] || foreign[phrase] {
			kind, size = keywordToken, end
		}
		after, spaced := strings.CutPrefix(s.rest[end:], " ")
		if !spaced || !wordPattern.MatchString(after) {
			break
		}
		end += 1 + len(wordPattern.FindString(after))
	}
	s.emit(kind, s.rest[:size], size)
	return nil
}

func (s *scanner) quoted(kind lexer.TokenType, opening, closing string) error {
	text, size, err := s.unescape(len(opening), closing)
	if err == nil {
		s.emit(kind, opening+text, size+len(closing))
	}
	return err
}

// template gives a backtick, then strings and braced holes by turns, then a backtick.
func (s *scanner) template() error {
	s.emit(signToken, "`", 1)
	for {
		text, size, err := s.unescape(0, "`{")
		if err != nil {
			return err
		}
		s.emit(stringToken, `"`+text, size)
		if s.rest[0] == '`' {
			s.emit(signToken, "`", 1)
			return nil
		}
		for depth, opened := len(s.brackets), false; !opened || len(s.brackets) > depth; opened = true {
			if !s.hasCode() {
				return participle.Errorf(s.at, "a template must end on its line")
			}
			if err := s.token(); err != nil {
				return err
			}
		}
	}
}

// unescape reads from an offset up to one of the stops, and gives the text and where the stop is.
func (s *scanner) unescape(offset int, stops string) (string, int, error) {
	var text strings.Builder
	for offset < len(s.rest) {
		c, size := utf8.DecodeRuneInString(s.rest[offset:])
		if strings.ContainsRune(stops, c) {
			return text.String(), offset, nil
		}
		if c == '\\' && offset+1 < len(s.rest) {
			offset++
			c, size = utf8.DecodeRuneInString(s.rest[offset:])
			if strings.ContainsRune("nrtu", c) {
				escaped, _, after, err := strconv.UnquoteChar(s.rest[offset-1:], 0)
				if err != nil {
					return "", 0, participle.Errorf(s.at, "a \\u escape needs four hex digits, and no surrogate")
				}
				c, size = escaped, len(s.rest)-offset-len(after)
			}
		}
		text.WriteRune(c)
		offset += size
	}
	return "", 0, participle.Errorf(s.at, "in the bootstrap subset a quoted text must end on its line")
}
