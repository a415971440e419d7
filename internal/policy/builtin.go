package policy

const (
	cweTop25   = "CWE-Top25"
	owaspTop10 = "OWASP-Top10"
)

type standardPrinciple struct {
	Principle
	frameworks []string
}

var inBoth = []string{cweTop25, owaspTop10}

var builtIn = []standardPrinciple{
	{Principle{
		ID: "CWE-89", CWE: []CWE{89}, Name: "SQL injection", Level: Must,
		Constraint: "Pass values to a query as parameters.", Pattern: "Placeholders or an ORM.",
		Topics: []string{"sql", "database", "query", "table", "数据库", "查询"},
	}, inBoth},
	{Principle{
		ID: "CWE-916", CWE: []CWE{916}, Name: "Password storage", Level: Must,
		Constraint: "Store a password only as a salted, slow hash.", Pattern: "scrypt, Argon2, bcrypt or PBKDF2.",
		Topics: []string{"password", "sign-up", "signup", "login", "密码", "注册", "登录"},
	}, []string{owaspTop10}},
}
