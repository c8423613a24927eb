package stage1

import (
	"fmt"

	"flang/base/source"
	compiler "flang/stage1/internal"
)

// world answers the compiler's needs, each once.
type world struct {
	disk     *source.Disk
	answered map[compiler.Need]bool
	listed   map[source.Place]bool
	alphabet source.Alphabet
}

func newWorld(disk *source.Disk) *world {
	return &world{disk, map[compiler.Need]bool{}, map[source.Place]bool{}, source.Alphabet{}}
}

func (w *world) answer(needs []compiler.Need) []compiler.Answer {
	var answers []compiler.Answer
	for _, need := range needs {
		if !w.answered[need] {
			w.answered[need] = true
			answers = append(answers, w.meet(need)...)
		}
	}
	return answers
}

func (w *world) meet(need compiler.Need) []compiler.Answer {
	switch n := need.(type) {
	case compiler.NeedFile:
		lookup := w.disk.Read(n.Path)
		answers := []compiler.Answer{compiler.FileAnswer{Path: n.Path, Lookup: toLookup(lookup)}}
		if lookup.File != nil {
			answers = append(answers, convert(w.alphabet.Learn(lookup.File.Text), describe)...)
		}
		return answers
	case compiler.NeedPlaces:
		if len(w.listed) == 0 {
			w.disk.Relist() // Folders may have been made since the last compilation.
		}
		found, refusal := w.disk.Places(n.Folder)
		if refusal != nil {
			return []compiler.Answer{compiler.ProjectRefused{Folder: n.Folder, Diagnostic: toError(*refusal)}}
		}
		names := convert(found, func(place source.Place) string { return string(place) })
		answers := []compiler.Answer{compiler.SearchPathAnswer{Folder: n.Folder, Names: names}}
		for _, place := range found {
			if !w.listed[place] {
				w.listed[place] = true
				files := w.disk.Sources(place)
				answers = append(answers, compiler.PlaceAnswer{Name: string(place), Files: convert(files, toFile)})
			}
		}
		return answers
	case compiler.NeedCharacter:
		return []compiler.Answer{describe(n.Character)}
	case compiler.NeedNormalForm:
		return []compiler.Answer{compiler.NormalFormAnswer{Text: n.Text, Normal: source.Normal(n.Text)}}
	}
	panic(fmt.Sprintf("no answer for %T", need))
}

func describe(character string) compiler.Answer {
	return compiler.CharacterAnswer{Character: character, Facts: compiler.Character(source.Describe(character))}
}

func toLookup(lookup source.Lookup) compiler.Lookup {
	if lookup.File != nil {
		return compiler.Found{File: toFile(*lookup.File)}
	}
	if d := lookup.Refusal; d != nil {
		return compiler.Refused{Diagnostic: toError(*d)}
	}
	return compiler.Missing{}
}
