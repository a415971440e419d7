package manifest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/ir"
)

var samples = []struct{ file, text, want string }{
	{"web/package.json", "{\n\"dependencies\": {\n\"express\": \"^4.1.0\",\n\"@a/b\": \"1\"},\n\"devDependencies\": {\"jest\": \"30\"}}",
		"3 express ^4.1.0; 4 @a/b 1; 5 jest 30 dev"},
	{"go.mod", "module m\n\nrequire (\n\tgithub.com/a/b v1.2.3\n\tgithub.com/c/d v0.1.0 // indirect\n)\n",
		"4 github.com/a/b v1.2.3; 5 github.com/c/d v0.1.0 indirect"},
	{"requirements.txt", "# web\r\nDjango >= 4.2, <6 # why\r\n-r base.txt\r\nFlask_Login[x]==1.0 ; python_version<'4'\r\nrequests\r\nhttps://x/y.zip\r\n",
		"2 django >=4.2,<6; 4 flask-login ==1.0; 5 requests"},
	{"requirements/dev.txt", "pytest==8 \\\n  --hash=sha256:1\n", "1 pytest ==8 dev"},
	{"pyproject.toml", "[project]\nname = 'flask-shop'\ndependencies = [\n'flask',\n\"httpx (>=1)\"]\n[dependency-groups]\nci = ['mypy', {include-group = 'x'}]\n",
		"4 flask; 5 httpx >=1; 7 mypy dev"},
	{"pyproject.toml", "[tool.poetry.dependencies]\npython = '3'\nDjango = {version = '^5'}\n[tool.poetry.group.test.dependencies]\npytest = '*'\n",
		"3 django ^5; 5 pytest * dev"},
	{"Pipfile", "[packages]\nflask = '*'\n", "2 flask *"},
	{"pom.xml", "<?xml version='1.0' encoding='ISO-8859-1'?><project>\n<properties><v>2</v></properties>\n<dependencies>\n<dependency>\n<groupId>a</groupId><artifactId>b</artifactId>" +
		"<version>${v}</version><scope>test</scope></dependency></dependencies></project>", "4 a:b 2 dev"},
	{"build.gradle.kts", "dependencies {\n implementation(\"a:b:1\")\n // api(\"x:y\")\n testImplementation group: 'c', name: 'd', version: '2'\n api(platform(\"e:f\"))\n}",
		"2 a:b 1; 4 c:d 2 dev; 5 e:f"},
	{"gradle/libs.versions.toml", "[versions]\nb = '1'\n[libraries]\nb = {module = 'a:b', version.ref = 'b'}\nd = 'c:d:2'\n", "4 a:b 1; 5 c:d 2"},
	{"notes.txt", "flask\n", ""},
}

func TestParse(t *testing.T) {
	for _, sample := range samples {
		found, err := Parse(sample.file, ir.NewText(sample.text))
		var got []string
		for _, d := range found {
			got = append(got, strings.TrimSpace(fmt.Sprint(d.Line, " ", d.Name, " ", d.Version))+
				map[bool]string{true: " dev"}[d.Development]+map[bool]string{true: " indirect"}[d.Indirect])
		}
		if joined := strings.Join(got, "; "); err != nil || joined != sample.want {
			t.Errorf("%s: got %q, %v; want %q", sample.file, joined, err, sample.want)
		}
	}
}

func TestBrokenManifestIsAnError(t *testing.T) {
	for _, file := range []string{"package.json", "go.mod", "pyproject.toml", "pom.xml"} {
		if _, err := Parse(file, ir.NewText("require ( {")); err == nil {
			t.Errorf("%s: no error", file)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.file, sample.text)
	}
	f.Fuzz(func(t *testing.T, file, source string) {
		text := ir.NewText(source)
		found, _ := Parse(file, text)
		for _, d := range found {
			if d.Line < 1 || d.Line > text.LineCount() {
				t.Errorf("%s is on line %d of %d", d.Name, d.Line, text.LineCount())
			}
		}
	})
}
