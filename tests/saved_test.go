package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

var stringOrRest = regexp.MustCompile(`"""(?s:.*?)"""|"(?:\\.|[^"\\])*"|\x60[^\x60]*\x60|[^"\x60]+`)

// outsideStrings spares the strings of a program, which keep their letters and blanks as written.
func outsideStrings(change func(string) string) func(string) string {
	return func(text string) string {
		return stringOrRest.ReplaceAllStringFunc(text, func(part string) string {
			if strings.ContainsAny(part[:1], "\"`") {
				return part
			}
			return change(part)
		})
	}
}

// savings are the ways in which editors and systems change a file without changing the program.
var savings = map[string]func(string) string{
	"BOM":              func(text string) string { return "\ufeff" + text },
	"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
	"lone CR":          strings.NewReplacer("\n", "\r").Replace,
	"trailing blanks":  outsideStrings(strings.NewReplacer("\n", " \t\n").Replace),
	"no final newline": func(text string) string { return strings.TrimRight(text, "\n") },
	"tabs": func(text string) string {
		return regexp.MustCompile(`(?m)^(  )+`).ReplaceAllStringFunc(text, strings.NewReplacer("  ", "\t").Replace)
	},
	"decomposed names": outsideStrings(norm.NFD.String),
}

func TestSavedFilesMeanTheSame(t *testing.T) {
	const folder = "corpus/business"
	want, _ := flang(t, 0, "test", folder)
	for name, save := range savings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			saved := filepath.Join(t.TempDir(), "мои файлы (1)")
			if err := os.Mkdir(saved, 0o700); err != nil {
				t.Fatal(err)
			}
			for _, path := range programs(t, folder) {
				text := save(read(t, path))
				if err := os.WriteFile(filepath.Join(saved, filepath.Base(path)), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if got, _ := flang(t, 0, "test", saved); got != want {
				t.Errorf("want %s, got %s", want, got)
			}
		})
	}
}

func TestSavedFilesShowTheFaultyLine(t *testing.T) {
	for name, save := range savings {
		path := write(t, "a.flang", save("function «One»\n  returns number\n  nothing\n"))
		if _, said := flang(t, 1, "check", path); !regexp.MustCompile(`\n3 \| +nothing\n +\| +\^{7}\n`).MatchString(said) {
			t.Errorf("%s: got %s", name, said)
		}
	}
}

func TestDecomposedNamesInACall(t *testing.T) {
	path := write(t, "a.flang", `тип «Напиток»
  вариант «Чай» содержит «слой»: строка
функция «Найти» принимает мой: «Напиток» возвращает число
  длина мой.слой
`)
	arguments := norm.NFD.String(`{"мой": {"variant": "Чай", "fields": {"слой": "й"}}}`)
	// The value is no name, and keeps both of its code points.
	if got, _ := flang(t, 0, "run", path, "--function", norm.NFD.String("Найти"), "--args", arguments); got != "2\n" {
		t.Errorf("want 2, got %s", got)
	}
}

func TestUnreadableTextNamesItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		"function\u00a0«One»":      "no-break space",
		"note “one”":               "curly quote",
		"// \xef\xf0\xe8\n":        "not UTF-8",
		"\xff\xfen\x00o\x00t\x00e": "UTF-16",
	} {
		if _, said := flang(t, 1, "check", write(t, "a.flang", text)); !strings.Contains(said, cause) {
			t.Errorf("%q: want %q, got %s", text, cause, said)
		}
	}
}
