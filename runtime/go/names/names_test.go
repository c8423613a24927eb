package names

import "testing"

func TestBare(t *testing.T) {
	for typed, want := range map[string]string{
		"Count": "Count", "«Two words»": "Two words", "«Чаи\u0306»": "Чай", "Чаи\u0306": "Чай",
		"«open": "«open", "closed»": "closed»", "«»": "«»", "": "",
	} {
		if got := Bare(typed); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}
