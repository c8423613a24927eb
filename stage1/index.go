package stage1

import (
	"flang/base/diagnostic"
	compiler "flang/stage1/internal"
)

// Index says what the names of one file mean, and what the ledger has for it.
type Index struct {
	// Definitions are those of every module, and the locals of the file. Of two at one place, the first
	// is what is written there.
	Definitions []Definition
	Mentions    []Mention
	// Verdicts has a note for each site, and Guards one for each function. An error leaves both empty.
	Verdicts, Guards []Note
	// Offers may be written anywhere in the file. The nearest meaning of a name comes first.
	Offers []Offer
}

// Place is a stretch of a line of a file.
type Place struct {
	File string
	diagnostic.Span
}

// Kind is what sort of thing a definition is.
type Kind int

// The kinds of definition. A plan and a supervisor count as processes.
const (
	KindModule Kind = iota
	KindFunction
	KindType
	KindVariant
	KindField
	KindProcess
	KindLocal
)

// Definition is known by the place of its name. It reaches down to LastLine; a local, to the end
// of its function.
type Definition struct {
	Name      string
	Kind      Kind
	Place     Place
	LastLine  int
	Signature string
	Facts     []string
}

// Mention is a use of the definition at Target. That of a local has its own Signature.
type Mention struct {
	Place, Target Place
	Signature     string
}

// Note is a line of text about a place.
type Note struct {
	Place Place
	Text  string
}

// Offer is the name of the definition at Target, or with no Target a keyword.
type Offer struct {
	Text   string
	Target *Place
}

// IndexOf indexes one entry, as far as its errors allow.
func IndexOf(input Input) (Index, error) {
	product, _, err := perform[compiler.IndexProduct](input, compiler.IndexTask{})
	return Index{
		Definitions: convert(product.Contents.Entries, fromEntry),
		Mentions:    convert(product.Contents.Mentions, fromMention),
		Verdicts:    convert(product.Contents.Verdicts, fromNote),
		Guards:      convert(product.Contents.Guards, fromNote),
		Offers:      convert(product.Contents.Offers, fromOffer),
	}, err
}

func fromPlace(span compiler.Span) Place { return Place{span.File, fromSpan(span)} }

func fromEntry(e compiler.IndexEntry) Definition {
	return Definition{e.Name, fromKind(e.Kind), fromPlace(e.Span), int(e.LastLine), e.Signature, e.Facts}
}

func fromKind(kind compiler.EntryKind) Kind {
	switch kind.(type) {
	case compiler.ModuleEntry:
		return KindModule
	case compiler.FunctionEntry:
		return KindFunction
	case compiler.TypeEntry:
		return KindType
	case compiler.VariantEntry:
		return KindVariant
	case compiler.FieldEntry:
		return KindField
	case compiler.ProcessEntry:
		return KindProcess
	}
	return KindLocal
}

func fromMention(m compiler.IndexMention) Mention {
	return Mention{fromPlace(m.Span), fromPlace(m.Target), m.Signature}
}

func fromNote(note compiler.IndexNote) Note { return Note{fromPlace(note.Span), note.Text} }

func fromOffer(offer compiler.IndexOffer) Offer {
	if name, ok := offer.(compiler.NameOffer); ok {
		return Offer{name.Text, new(fromPlace(name.Target))}
	}
	return Offer{Text: offer.(compiler.KeywordOffer).Text}
}
