package webclient_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

var (
	// A reason is declared with its text or with the name of a constant, or converted from a text.
	declaredReason  = regexp.MustCompile(`\bReason += (?:"(\w+)"|\w+\.(\w+))`)
	convertedReason = regexp.MustCompile(`\bReason\("(\w+)"\)`)
	stringConstant  = regexp.MustCompile(`(\w+) += "(\w+)"`)
)

func TestEveryReasonHasASentenceForPlayers(t *testing.T) {
	sentences, err := os.ReadFile("src/ui/sentences.js")
	if err != nil {
		t.Fatal(err)
	}
	reasons := reasonsIn(goSource(t, "..") + goSource(t, "../../transport"))
	for _, known := range []string{"room_full", "timeout", "node_lost"} {
		if !reasons[known] {
			t.Errorf("the search for reasons missed %s", known)
		}
	}
	for reason := range reasons {
		if !strings.Contains(string(sentences), "\n  "+reason+":") {
			t.Errorf("src/ui/sentences.js has no sentence for the reason %s", reason)
		}
	}
}

func reasonsIn(source string) map[string]bool {
	constants := map[string][]string{}
	for _, found := range stringConstant.FindAllStringSubmatch(source, -1) {
		constants[found[1]] = append(constants[found[1]], found[2])
	}
	reasons := map[string]bool{}
	for _, found := range declaredReason.FindAllStringSubmatch(source, -1) {
		if found[1] != "" {
			reasons[found[1]] = true
		}
		for _, text := range constants[found[2]] {
			reasons[text] = true
		}
	}
	for _, found := range convertedReason.FindAllStringSubmatch(source, -1) {
		reasons[found[1]] = true
	}
	return reasons
}

// goSource joins the Go files under a folder, leaving out tests and examples of games.
func goSource(t *testing.T, folder string) string {
	t.Helper()
	var source strings.Builder
	files := os.DirFS(folder)
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == "testdata" {
			return fs.SkipDir
		}
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		text, err := fs.ReadFile(files, path)
		source.Write(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return source.String()
}
