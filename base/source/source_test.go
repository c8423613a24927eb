package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// diskWith starts in a new folder that holds the given empty files.
func diskWith(t *testing.T, root, dirs string, files ...string) *Disk {
	t.Chdir(t.TempDir())
	t.Setenv("FLANG_MODULE_ROOT", root)
	t.Setenv("FLANG_MODULE_DIR", dirs)
	for _, file := range files {
		must(t, os.MkdirAll(filepath.Dir(file), 0o777))
		must(t, os.WriteFile(file, nil, 0o666))
	}
	disk, err := NewDisk()
	must(t, err)
	return disk
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPlaces(t *testing.T) {
	files := []string{
		"top.flang", "a/gap.fp", "a/b/1.flang", "a/b/c/2.flang", "a/b/c/d/3.фланг",
		"a/b/c/d/no.txt", "lib/4.flang",
	}
	for _, c := range []struct{ name, root, dirs, want string }{
		{"parents count while they hold a .flang file", "", "", "3.фланг|2.flang|1.flang"},
		{"and are not above the root", "a/b/c", "", "3.фланг|2.flang"},
		{"then come the module folders", "a/b/c/d", "missing::lib", "3.фланг||4.flang"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var places []string
			disk := diskWith(t, c.root, c.dirs, files...)
			found, _ := disk.Places("a/b/c/d")
			for _, place := range found {
				names := ""
				for _, file := range disk.Sources(place) {
					names += filepath.Base(file.Path)
				}
				places = append(places, names)
			}
			if got := strings.Join(places, "|"); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestEntriesAreRealPathsEachOnce(t *testing.T) {
	disk := diskWith(t, "", "", "src/a.flang", "src/deep/b.fp", "src/.git/c.flang", "src/notes.txt")
	must(t, os.Symlink("src/deep", "link"))
	absolute, err := filepath.Abs("src/a.flang")
	must(t, err)
	got, err := disk.Entries([]string{"link", "./src/", absolute, "link/../a.flang"})
	if want := []string{"src/deep/b.fp", "src/a.flang"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestRefusals(t *testing.T) {
	disk := diskWith(t, "", "", "folder/x")
	for name, c := range map[string]struct {
		text, says   string
		line, column int
	}{
		"cp1251": {"// ok\n// я\xff", "0xFF", 2, 5},
		"utf16":  {"\xff\xfem\x00", "UTF-16", 1, 1},
		"huge":   {strings.Repeat("\n", MaxSize+1), "16 MiB", 1, 1},
	} {
		must(t, os.WriteFile(name, []byte(c.text), 0o666))
		d := disk.Read(name).Refusal
		if d == nil || !strings.Contains(d.Message, c.says) || d.Span.Line != c.line || d.Span.Column != c.column {
			t.Errorf("%s: got %+v", name, d)
		}
	}
	if d := disk.Read("folder").Refusal; d == nil || !strings.Contains(d.Message, "directory") {
		t.Errorf("a folder: got %+v", d)
	}
	if lookup := disk.Read("folder/x/y"); lookup != (Lookup{}) {
		t.Errorf("a missing file: got %+v", lookup)
	}
}

func TestDescribe(t *testing.T) {
	for character, want := range map[string]Character{
		"Й":      {StartsName: true, ContinuesName: true, IsUpper: true, Lower: "й", IsStable: true},
		"名":      {StartsName: true, ContinuesName: true, Lower: "名", IsStable: true},
		"\u0306": {ContinuesName: true, Lower: "\u0306"},
		"\u212b": {StartsName: true, ContinuesName: true, IsUpper: true, Lower: "å"},
		"«":      {Lower: "«", IsStable: true},
	} {
		if got := Describe(character); got != want {
			t.Errorf("%q: got %+v, want %+v", character, got, want)
		}
	}
}

func TestRelistFindsNewFolders(t *testing.T) {
	disk := diskWith(t, "", "", "a/1.flang")
	must(t, os.WriteFile(ProjectFile, nil, 0o666))
	disk.Places("a")
	must(t, os.Mkdir("b", 0o777))
	must(t, os.WriteFile("b/2.flang", nil, 0o666))
	disk.Relist()
	places, _ := disk.Places("a")
	if files := disk.Sources(places[1]); len(files) != 2 {
		t.Errorf("the project has %q", files)
	}
}

func TestFileNamesThatAreNotUTF8(t *testing.T) {
	disk := diskWith(t, "", "", "src/a.flang", "src/\xff.flang")
	places, _ := disk.Places("src")
	if near := disk.Sources(places[0]); len(near) != 1 || near[0].Path != "src/a.flang" {
		t.Errorf("an import may find %q", near)
	}
	if _, err := disk.Entries([]string{"src"}); err == nil || !strings.Contains(err.Error(), "not UTF-8") {
		t.Errorf("got %v", err)
	}
}
