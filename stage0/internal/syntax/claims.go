package syntax

import "github.com/alecthomas/participle/v2/lexer"

// Each of these opens a claim when a title follows it.
var claimOpeners = wordSet("requires,ensures,assert,invariant,always,statement,theorem")

// withoutClaims drops each line that only the prover needs, with the block under it.
func withoutClaims(tokens []lexer.Token) []lexer.Token {
	var kept []lexer.Token
	for len(tokens) > 0 {
		if len(kept) > 0 && isLayout(kept[len(kept)-1]) && opensClaim(tokens) {
			tokens = pastLine(tokens)
		} else {
			kept, tokens = append(kept, tokens[0]), tokens[1:]
		}
	}
	return kept
}

func isLayout(token lexer.Token) bool {
	return token.Type == newlineToken || token.Type == indentToken || token.Type == dedentToken
}

// A promise may open with its premise. `for all x from` is a quantifier instead.
func opensClaim(tokens []lexer.Token) bool {
	if len(tokens) < 3 {
		return false
	}
	opener := tokens[0].Value
	return claimOpeners[opener] && tokens[1].Type == quotedToken ||
		opener == "such that" || opener == "for all" && tokens[2].Value != "from"
}

// pastLine also steps over the block and the `else` lines that go on with the line.
func pastLine(tokens []lexer.Token) []lexer.Token {
	depth := 0
	for i, token := range tokens {
		switch token.Value {
		case "indented block", "(", "[", "{":
			depth++
		case "end of block", ")", "]", "}":
			depth--
		}
		rest := tokens[i+1:]
		goesOn := len(rest) > 0 && (rest[0].Type == indentToken || rest[0].Value == "else")
		if depth == 0 && isLayout(token) && !goesOn {
			return rest
		}
	}
	return nil
}
