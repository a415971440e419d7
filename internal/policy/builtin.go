package policy

const (
	cweTop25   = "CWE-Top25"
	owaspTop10 = "OWASP-Top10"
)

type standardPrinciple struct {
	Principle
	frameworks []string
}

var (
	inBoth  = []string{cweTop25, owaspTop10}
	inCWE   = []string{cweTop25}
	inOWASP = []string{owaspTop10}

	webTopics     = []string{"web", "http", "endpoint", "route", "api", "网页", "接口", "路由"}
	accessTopics  = []string{"permission", "role", "admin", "authoriz", "authoris", "access", "owner", "tenant", "endpoint", "route", "权限", "角色", "管理员", "授权", "租户", "接口"}
	signInTopics  = []string{"login", "log in", "sign-in", "sign in", "authenticat", "session", "token", "jwt", "oauth", "登录", "认证", "会话", "令牌"}
	commandTopics = []string{"shell", "command", "subprocess", "exec", "命令", "进程", "脚本"}
)

// builtIn holds the 2025 CWE Top 25 and the OWASP Top 10:2025. An OWASP category
// that is a list of weaknesses has a principle for each, so that a rule for one
// does not vouch for the rest; the first CWE is the one that a team's own replaces.
//
// Left out of the Top 25, because the subject languages manage memory: CWE-787, 416,
// 125, 120, 121 and 122.
var builtIn = []standardPrinciple{
	// A01 Broken Access Control
	{Principle{
		ID: "CWE-862", CWE: []CWE{862}, Name: "Missing authorisation", Level: Must,
		Constraint: "Check the caller's right to each protected operation.", Pattern: "Deny by default, in shared middleware.",
		Topics: accessTopics,
	}, inBoth},
	{Principle{
		ID: "CWE-863", CWE: []CWE{863}, Name: "Incorrect authorisation", Level: Must,
		Constraint: "Decide access from the server's own record of the user and the object.", Pattern: "One policy function, tested for refusals too.",
		Topics: accessTopics,
	}, inBoth},
	{Principle{
		ID: "CWE-284", CWE: []CWE{284}, Name: "Access control", Level: Must,
		Constraint: "Give each user and component only the access that its job needs.", Pattern: "Least privilege, enforced on the server.",
		Topics: accessTopics,
	}, inBoth},
	{Principle{
		ID: "CWE-639", CWE: []CWE{639}, Name: "Access by a user-supplied id", Level: Must,
		Constraint: "Load a record by a request's id only for someone who may have it.", Pattern: "Filter by owner in the same query.",
		Topics: []string{"owner", "profile", "account", "order", "tenant", "record", "所有者", "账户", "订单", "租户", "个人资料"},
	}, inBoth},
	{Principle{
		ID: "CWE-22", CWE: []CWE{22, 23, 73}, Name: "Path traversal", Level: Must,
		Constraint: "Keep a path that comes from outside within its folder.", Pattern: "Resolve it and check the prefix, or look it up by id.",
		Topics: []string{"file", "path", "upload", "download", "archive", "zip", "文件", "路径", "上传", "下载", "压缩"},
	}, inBoth},
	{Principle{
		ID: "CWE-352", CWE: []CWE{352}, Name: "Cross-site request forgery", Level: Must,
		Constraint: "A request that changes state proves where it came from.", Pattern: "The framework's CSRF tokens, with SameSite cookies.",
		Topics: []string{"csrf", "forms", "submit", "cookie", "session", "表单", "提交", "会话"},
	}, inBoth},
	{Principle{
		ID: "CWE-918", CWE: []CWE{918}, Name: "Server-side request forgery", Level: Must,
		Constraint: "Do not let a request choose the host that the server calls.", Pattern: "An allow-list of hosts.",
		Topics: []string{"url", "fetch", "webhook", "proxy", "crawl", "链接", "抓取", "回调", "代理"},
	}, inBoth},
	{Principle{
		ID: "CWE-601", CWE: []CWE{601}, Name: "Open redirect", Level: Must,
		Constraint: "Redirect only to the site's own or listed addresses.", Pattern: "Relative paths, or an allow-list.",
		Topics: []string{"redirect", "重定向", "跳转"},
	}, inOWASP},
	{Principle{
		ID: "CWE-200", CWE: []CWE{200}, Name: "Exposure of sensitive information", Level: Must,
		Constraint: "Show secrets and personal data only to those entitled to them.", Pattern: "Name the fields that a response holds.",
		Topics: []string{"personal", "privacy", "profile", "export", "sensitive", "个人", "隐私", "导出", "敏感"},
	}, inBoth},

	// A02 Security Misconfiguration
	{Principle{
		ID: "OWASP-A02", CWE: []CWE{16, 489, 614, 942, 1004}, Name: "Security misconfiguration", Level: Must,
		Constraint: "Ship with debugging off, cookies flagged Secure and HttpOnly, and CORS limited to listed origins.", Pattern: "Safe defaults, loosened only by the environment.",
		Topics: []string{"config", "setting", "deploy", "cors", "cookie", "debug", "配置", "部署", "跨域", "调试"},
	}, inOWASP},
	{Principle{
		ID: "CWE-611", CWE: []CWE{611, 776}, Name: "XML external entities", Level: Must,
		Constraint: "Parse outside XML with DTDs and entities off.", Pattern: "A hardened parser, such as defusedxml.",
		Topics: []string{"xml", "soap", "svg", "saml"},
	}, inOWASP},

	// A03 Software Supply Chain Failures
	{Principle{
		ID: "OWASP-A03", CWE: []CWE{1395, 1104}, Name: "Software supply chain", Level: Should,
		Constraint: "Depend only on maintained packages, at locked versions with no known vulnerability.", Pattern: "A lock file, and an audit in CI.",
		Topics: []string{"dependenc", "package", "library", "upgrade", "依赖", "第三方", "升级"},
	}, inOWASP},

	// A04 Cryptographic Failures
	{Principle{
		ID: "CWE-327", CWE: []CWE{327, 326, 328, 329}, Name: "Weak cryptography", Level: Must,
		Constraint: "Use current algorithms and key sizes, and a new IV for each message.", Pattern: "AES-GCM, SHA-256, and RSA-2048 or P-256.",
		Topics: []string{"encrypt", "decrypt", "crypto", "cipher", "hash", "signature", "加密", "解密", "哈希", "签名"},
	}, inOWASP},
	{Principle{
		ID: "CWE-916", CWE: []CWE{916}, Name: "Password storage", Level: Must,
		Constraint: "Store a password only as a salted, slow hash.", Pattern: "scrypt, Argon2, bcrypt or PBKDF2.",
		Topics: []string{"password", "sign-up", "signup", "login", "密码", "注册", "登录"},
	}, inOWASP},
	{Principle{
		ID: "CWE-338", CWE: []CWE{338, 330}, Name: "Predictable secrets", Level: Must,
		Constraint: "Draw tokens, codes and keys from the secure generator.", Pattern: "secrets, crypto.randomBytes, crypto/rand or SecureRandom.",
		Topics: []string{"token", "random", "otp", "reset", "session", "invit", "令牌", "随机", "验证码", "重置", "邀请"},
	}, inOWASP},

	// A05 Injection
	{Principle{
		ID: "CWE-79", CWE: []CWE{79}, Name: "Cross-site scripting", Level: Must,
		Constraint: "Encode outside data for the place where it is rendered.", Pattern: "Auto-escaping templates, JSX, or an HTML sanitiser.",
		Topics: []string{"html", "page", "template", "render", "comment", "markdown", "页面", "模板", "渲染", "评论"},
	}, inBoth},
	{Principle{
		ID: "CWE-89", CWE: []CWE{89}, Name: "SQL injection", Level: Must,
		Constraint: "Pass values to a query as parameters.", Pattern: "Placeholders or an ORM.",
		Topics: []string{"sql", "database", "query", "table", "数据库", "查询"},
	}, inBoth},
	{Principle{
		ID: "CWE-78", CWE: []CWE{78, 77, 88}, Name: "Command injection", Level: Must,
		Constraint: "Never build a command line from outside data.", Pattern: "A fixed program with a list of arguments, and no shell.",
		Topics: commandTopics,
	}, inBoth},
	{Principle{
		ID: "CWE-94", CWE: []CWE{94, 95, 917, 1336}, Name: "Code injection", Level: Must,
		Constraint: "Never evaluate outside data as code, an expression or a template.", Pattern: "A parser for the data, or a table of allowed operations.",
		Topics: []string{"eval", "expression", "formula", "template", "plugin", "表达式", "公式", "模板", "插件"},
	}, inBoth},
	{Principle{
		ID: "OWASP-A05", CWE: []CWE{943, 90, 643, 113}, Name: "Other injection", Level: Must,
		Constraint: "Keep outside data from changing the structure of a NoSQL, LDAP or XPath query, or of a header.", Pattern: "Typed values, and the library's own escaping.",
		Topics: []string{"mongo", "nosql", "ldap", "xpath", "header", "请求头", "响应头"},
	}, inOWASP},
	{Principle{
		ID: "CWE-20", CWE: []CWE{20}, Name: "Input validation", Level: Should,
		Constraint: "Check the type, length and range of input where it enters.", Pattern: "A schema at the boundary.",
		Topics: []string{"input", "validat", "forms", "parse", "endpoint", "输入", "校验", "表单", "解析"},
	}, inBoth},

	// A06 Insecure Design
	{Principle{
		ID: "OWASP-A06", CWE: []CWE{657, 841}, Name: "Insecure design", Level: Should,
		Constraint: "Enforce each business rule and order of steps on the server.", Pattern: "Write the abuse cases as criteria, and test them.",
		Topics: []string{"payment", "refund", "checkout", "transfer", "coupon", "支付", "退款", "转账", "优惠券"},
	}, inOWASP},
	{Principle{
		ID: "CWE-434", CWE: []CWE{434}, Name: "Dangerous uploads", Level: Must,
		Constraint: "Accept only listed kinds of file, and store them where they cannot run.", Pattern: "Check the content, and choose the name on the server.",
		Topics: []string{"upload", "attachment", "avatar", "上传", "附件", "头像"},
	}, inBoth},
	{Principle{
		ID: "CWE-770", CWE: []CWE{770}, Name: "Unbounded use of resources", Level: Should,
		Constraint: "Bound the size, number and time of what a request may ask for.", Pattern: "Body limits, paging, rate limits and time-outs.",
		Topics: []string{"upload", "batch", "bulk", "pagina", "rate limit", "queue", "上传", "批量", "分页", "限流", "队列"},
	}, inCWE},

	// A07 Authentication Failures
	{Principle{
		ID: "CWE-306", CWE: []CWE{306}, Name: "Missing authentication", Level: Must,
		Constraint: "Require a signed-in user for all that is not meant to be public.", Pattern: "Guard the router, and list the exceptions.",
		Topics: webTopics,
	}, inBoth},
	{Principle{
		ID: "CWE-347", CWE: []CWE{347}, Name: "Token verification", Level: Must,
		Constraint: "Verify a token's signature before trusting its claims.", Pattern: "The library's verify call, with a fixed list of algorithms.",
		Topics: signInTopics,
	}, inOWASP},
	{Principle{
		ID: "CWE-295", CWE: []CWE{295}, Name: "Certificate validation", Level: Must,
		Constraint: "Verify the identity of each server that is called.", Pattern: "The library's defaults, plus any private authority.",
		Topics: []string{"tls", "ssl", "https", "certificate", "ssh", "证书"},
	}, inOWASP},
	{Principle{
		ID: "CWE-798", CWE: []CWE{798, 321, 259}, Name: "Credentials in source", Level: Must,
		Constraint: "Keep keys and passwords out of the repository, even as defaults.", Pattern: "Environment variables or a secret store.",
		Topics: []string{"secret", "credential", "api key", "token", "jwt", "密钥", "凭据", "令牌"},
	}, inOWASP},

	// A08 Software or Data Integrity Failures
	{Principle{
		ID: "CWE-502", CWE: []CWE{502}, Name: "Unsafe deserialisation", Level: Must,
		Constraint: "Read outside data only with a format that cannot build arbitrary objects.", Pattern: "JSON, or a safe loader.",
		Topics: []string{"serializ", "serialis", "deserializ", "deserialis", "pickle", "yaml", "序列化"},
	}, inBoth},
	{Principle{
		ID: "CWE-915", CWE: []CWE{915, 1321}, Name: "Mass assignment", Level: Must,
		Constraint: "Copy only named fields from a request into an object.", Pattern: "A schema or a list of fields.",
		Topics: []string{"profile", "patch", "merge", "个人资料", "合并"},
	}, inOWASP},

	// A09 Security Logging and Alerting Failures
	{Principle{
		ID: "CWE-532", CWE: []CWE{532, 117}, Name: "Safe logs", Level: Must,
		Constraint: "Keep secrets, and outside text that can forge entries, out of logs.", Pattern: "Structured logging of identifiers.",
		Topics: []string{"logs", "logging", "logger", "日志"},
	}, inOWASP},
	{Principle{
		ID: "OWASP-A09", CWE: []CWE{778}, Name: "Security logging and alerting", Level: Should,
		Constraint: "Record failed sign-ins, refusals and changes of privilege where someone will see them.", Pattern: "An audit log with alerts.",
		Topics: []string{"audit", "admin", "alert", "审计", "管理员", "告警"},
	}, inOWASP},

	// A10 Mishandling of Exceptional Conditions
	{Principle{
		ID: "CWE-209", CWE: []CWE{209}, Name: "Internals in error messages", Level: Must,
		Constraint: "Keep stack traces out of responses.", Pattern: "One error handler that logs the trace and sends an identifier.",
		Topics: []string{"error page", "error handl", "exception", "错误处理", "异常"},
	}, inOWASP},
	{Principle{
		ID: "OWASP-A10", CWE: []CWE{636, 703}, Name: "Failing safely", Level: Should,
		Constraint: "On an error, refuse the request and undo its partial work.", Pattern: "Transactions, and checks that deny by default.",
		Topics: []string{"transaction", "rollback", "retry", "fallback", "事务", "回滚", "重试", "降级"},
	}, inOWASP},
	{Principle{
		ID: "CWE-476", CWE: []CWE{476}, Name: "Null dereference", Level: Should,
		Constraint: "Handle the absence of a value before using it.", Pattern: "Optional types, and a check after each look-up.",
		Topics: []string{"null", "nil", "optional", "空指针", "空值"},
	}, inBoth},
}
