//go:build unix

package host

import (
	"io"
	"slices"
	"strings"
	"testing"

	"flang/runtime/go/rt"
)

func TestLogHasSizesForContents(t *testing.T) {
	const secret = "secret"
	written := orderOf("Записать файл", "путь", "a", "содержимое", secret)
	for want, whole := range map[string]*rt.Wire{
		`{"путь":"a","содержимое":{"size":6}}`:                        written,
		`"содержимое":{"size":6}}}}`:                                  orderOf(percentEncoded, "поручение", written),
		`{"октеты":{"size":6}}`:                                       octetsRead([]byte(secret)),
		`{"программа":"sh","аргументы":{"size":2},"ввод":{"size":6}}`: orderOf("Запустить процесс с вводом", shell(secret, "ввод", secret)...),
		`{"код":1,"вывод":{"size":6},"ошибки":{"size":0}}`:            orderOf("Процесс завершён", "код", 1.0, "вывод", secret, "ошибки", ""),
		`"адрес":"https://example.com:8","тело":{"size":6}}`:          orderOf("Запросить", "способ", "PUT", "адрес", "https://a:b@example.com:8/c?d", "тело", secret),
		`{"имена":{"size":1}}`:                                        orderOf("Перечислено", "имена", []any{secret}),
		`{"значение":{"size":6}}`:                                     orderOf("Значение среды", "значение", secret),
		`"fields":{}`:                                                 orderOf("Выпало", "значение", 0.5),
	} {
		if got := string(withoutContents(whole).AppendPlain(nil)); !strings.Contains(got, want) || strings.Contains(got, secret) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAccountHasSizesForAnswers(t *testing.T) {
	read, own := textRead([]byte("secret")), orderOf("Own", "содержимое", "shown")
	account := record(field{"turns", rt.ListToWire(rt.ListOf(own, record(field{"message", read})))})
	got := string(WithoutAnswers(account, []*rt.Wire{read}).AppendPlain(nil))
	if !strings.Contains(got, `{"содержимое":{"size":6}}`) || !strings.Contains(got, "shown") {
		t.Errorf("got %s", got)
	}
}

func TestFlagsCountAfterAnArgument(t *testing.T) {
	options, err := parse([]string{"io", "a", "--no-write", "b", "--", "--no-read"}, io.Discard)
	must(t, err)
	if !options.Denied[Write] || options.Denied[Read] || !slices.Equal(options.Arguments, []string{"a", "b", "--no-read"}) {
		t.Errorf("denied %v, with the arguments %q", options.Denied, options.Arguments)
	}
}
