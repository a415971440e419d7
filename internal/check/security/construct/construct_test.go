package construct

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/finding"
)

var constructs = check.Check{Name: "security", Rules: Rules, File: Start, Tree: Tree}

func TestFixtures(t *testing.T) { checktest.Run(t, constructs, "testdata/*.txtar") }

func TestPagesShowWhatTheRulesDo(t *testing.T) {
	example := regexp.MustCompile("(?s)## (Wrong|Right)\n\n```(\\w+)\n(.*?)```")
	files := map[string][2]string{
		"python": {"app/views.py", "%s"}, "javascript": {"a.js", "%s"}, "go": {"a.go", "package a\n%s"}, "java": {"A.java", "class A { void f() { %s } }"},
	}
	for _, rule := range Rules {
		page, _ := os.ReadFile("../../../../docs/rules/" + rule.ID + ".md")
		examples := example.FindAllStringSubmatch(string(page), -1)
		if len(examples) != 2 {
			t.Errorf("%s: the page has %d examples", rule.ID, len(examples))
		}
		for _, parts := range examples {
			found := checktest.Judge(t, constructs, map[string]string{
				".lingflow/constitution.yaml": "principles:\n  - {id: T-1, forbid: [{import: [sqlite3]}]}\n",
				files[parts[2]][0]:            fmt.Sprintf(files[parts[2]][1], parts[3]),
			}).Findings
			if wrong := parts[1] == "Wrong"; wrong != (len(found) > 0) || (wrong && found[0].Rule != rule.ID) {
				t.Errorf("%s: the %s example gives %+v", rule.ID, parts[1], found)
			}
		}
	}
}

func TestSafeUseIsExamined(t *testing.T) {
	result := checktest.Judge(t, constructs, map[string]string{
		"a.py": "import hashlib\ndef store(password, salt):\n    return hashlib.scrypt(password, salt=salt)\n",
	})
	if len(result.Findings) > 0 || !slices.Contains(result.Examined, finding.Examined{CWE: 916, Path: "a.py", Line: 3}) {
		t.Errorf("got %+v", result)
	}
}

func TestKeyStaysOutOfTheFinding(t *testing.T) {
	found := checktest.Judge(t, constructs, map[string]string{"a.js": `require("jsonwebtoken").sign(claims, "hunter2")`}).Findings
	if len(found) != 1 || strings.Contains(found[0].Message, "hunter2") {
		t.Errorf("got %+v", found)
	}
}

func TestARawPasswordIsFoundAfterManyOtherValues(t *testing.T) {
	code := "from flask import request\ndef register():\n    user = {}\n" + strings.Repeat("    user = {'password': ''}\n", 500) +
		"    password = request.form['password']\n    user = {'password': password}\n    db.users.insert_one(user)\n"
	found := checktest.Judge(t, constructs, map[string]string{"app.py": code}).Findings
	if len(found) != 1 || found[0].Rule != "plaintext-password" {
		t.Errorf("got %+v", found)
	}
}

func TestBanNamesItsPrinciple(t *testing.T) {
	found := checktest.Judge(t, constructs, map[string]string{
		".lingflow/constitution.yaml": "principles:\n  - {id: T-1, forbid: [{call: [eval]}]}\n",
		"a.py":                        "eval('1')\n",
	}).Findings
	if len(found) != 1 || found[0].Principle != "T-1" {
		t.Errorf("got %+v", found)
	}
}

func TestMatches(t *testing.T) {
	const name = "java.util.Random.nextInt"
	for pattern, want := range map[string]bool{
		name: true, "*": true, "java.*.nextInt": true, "*.util.*Random*.nextInt": true, "java*Int*": true,
		"java.util": false, "util*": false, "*.next": false, "*Random*util*": false, "java.util.Random.next*nextInt": false,
	} {
		if matches(pattern, name) != want {
			t.Errorf("%s: want %v", pattern, want)
		}
	}
}
