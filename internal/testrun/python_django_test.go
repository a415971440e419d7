package testrun

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
)

const managePy = `import os, sys
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
from django.core.management import execute_from_command_line
execute_from_command_line(sys.argv)
`

func TestDjangoWithoutPytest(t *testing.T) {
	python := testenv.Tool(t, "web-frameworks/python")
	w := workspace(t, files{"site/manage.py": managePy, "site/pyproject.toml": "", "site/settings.py": `SECRET_KEY = "k"
INSTALLED_APPS = ["django.contrib.staticfiles", "shop"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}
STATIC_URL, STATIC_ROOT = "/static/", "collected"
STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.ManifestStaticFilesStorage"}}
`, "site/shop/__init__.py": "", "site/shop/price.py": pricePy, "site/shop/static/a.css": "", "site/shop/tests.py": `import unittest
from django.templatetags.static import static
from django.test import TestCase
from shop.price import discount

class Price(TestCase):
    def test_large(self): self.assertEqual(discount(100), 10)
    def test_static(self): self.assertNotEqual(static("a.css"), "/static/a.css")
    @unittest.skip("later")
    def test_later(self): pass
    def test_rows(self):
        for total in (1, 100):
            with self.subTest(total): self.assertEqual(discount(total), 10)
`, "site/shop/test_name.py": "from shop.price import refund\n", "site/shop/test_data.py": `from django.test import TestCase
class Data(TestCase):
    @classmethod
    def setUpTestData(cls): 1 / 0
    def test_any(self): pass
`})
	if err := os.Symlink(python, filepath.Join(w.Installed, ".venv")); err != nil {
		t.Fatal(err)
	}
	const class = "site/shop/tests.py::Price::"
	result := run(t, w, Options{Coverage: true})
	wantResults(t, result, map[string]string{
		class + "test_large": "passed", class + "test_static": "passed", class + "test_later": "skipped", class + "test_rows": "failed",
		"site/shop/test_name.py": "missing-symbol", "site/shop/test_data.py": "broken-file",
	})
	wantLines(t, result, "site/shop/price.py", Lines{Covered: []int{4, 5, 6, 7, 12}, Missed: []int{13}})
	wantResults(t, run(t, w, Options{Only: []Selector{{File: "site/shop/tests.py", Name: "test_large"}}}), map[string]string{class + "test_large": "passed"})

	testenv.Write(t, w.Dir, files{"site/settings.py": "import dotenv\n", "site/requirements.txt": "python-dotenv\n"})
	wantEnvironmentError(t, w, "python-dotenv is in site/requirements.txt but is not installed")
}

func TestDjangoYieldsToPytest(t *testing.T) {
	w := workspace(t, files{"manage.py": managePy, "requirements/dev.txt": "pytest-django\n", "shop/tests.py": ""})
	if packages, err := w.Packages(); err != nil || len(packages) != 1 || packages[0].Runner != Pytest {
		t.Error(packages, err)
	}
}
