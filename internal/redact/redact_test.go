package redact

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// body is random enough to be a key, and is one only once a prefix is joined to it.
const body = "q7Zk2LmX9vRb4TnW8yHc3JdF6sGp1AeU5iKo"

func TestTextMasksCredentialsInLogs(t *testing.T) {
	for _, test := range []struct{ text, secret string }{
		{"remote: bad credentials " + "ghp_" + body + ".", body},
		{`{"log":"line\n` + "ghp_" + body + `\n"}`, body},
		{"密钥是" + "npm_" + body + "，请保密", body},
		{"stripe key " + "sk_test_" + body, body},
		{"> Authorization: Bearer " + body, body},
		{"dial postgres://app:Xy7kq92z@db.corp.io:5432/app: refused", "Xy7kq92z"},
		{"env: DB_PASSWORD=Xy7kq92z PORT=1", "Xy7kq92z"},
		{"mysql --password=Xy7kq92z app", "Xy7kq92z"},
		{`{"input":"{\"password\": \"Xy7kq92z\"}"}`, "Xy7kq92z"},
		{"GET /v1/things?api_key=" + body + "&page=2", body},
		{"-----BEGIN RSA PRIVATE KEY-----\n" + body + body + "\nAb9=\n-----END RSA PRIVATE KEY-----", "Ab9="},
	} {
		if got := Text(test.text); strings.Contains(got, test.secret) {
			t.Errorf("not masked: %s", got)
		}
	}
}

func TestAnEscapedQuoteDoesNotEndAPassword(t *testing.T) {
	for _, path := range []string{"a.py", "a.json"} {
		if got := File(path, `{"password": "Xy7\"kq92z", "a": "b\\"}`); got != `{"password": "**********", "a": "b\\"}` {
			t.Errorf("%s: got %s", path, got)
		}
	}
}

func TestTextLeavesOrdinaryOutputAlone(t *testing.T) {
	for _, text := range []string{
		"--- FAIL: TestPasswordReset (0.01s)\n    token: expected identifier, got EOF",
		`password = request.form["password"]`,
		"user.password = hash_password(raw, rounds=12)",
		"commit 3f786850e387550fdab836ed7e6dc881de23001b",
		"the password is hashed with SHA-256; secret: none",
		`fields = ["username", "password", "remember2"]`,
	} {
		if got := Text(text); got != text {
			t.Errorf("changed to: %s", got)
		}
	}
}

func FuzzFileKeepsItsShape(f *testing.F) {
	f.Add("a.py", "密码 = 1; password = 'Xy7kq92z'\r\n")
	f.Add(".env", "TOKEN=${A_SECRET:-"+body+"}\nURL=a://b:"+body+"@c")
	f.Add("a.xml", `<password>`+body+`</password><a key="secret" value="`+body+`"/>`)
	f.Add("", "-----BEGIN PRIVATE KEY-----\n"+body+body+"\n"+"ghp_"+body+" login('a', 'b1b2b3') Bearer ")
	f.Fuzz(func(t *testing.T, path, text string) {
		want, got := strings.Split(text, "\n"), strings.Split(File(path, text), "\n")
		if len(got) != len(want) {
			t.Fatalf("%d lines became %d", len(want), len(got))
		}
		for i := range want {
			if utf8.RuneCountInString(got[i]) != utf8.RuneCountInString(want[i]) {
				t.Fatalf("%q became %q", want[i], got[i])
			}
		}
	})
}

// BenchmarkFirstScan, with -benchtime 1x, is what a hook pays for 300 clean lines,
// one of which is a digest that makes it load the providers' keywords.
func BenchmarkFirstScan(b *testing.B) {
	text := strings.Repeat("def check_password(user, password):\n    token = make_token(user.key)\n    return verify(password, token)\n", 100) +
		"DIGEST = '" + body + "'\n"
	for b.Loop() {
		Scan("app.py", text)
	}
}
