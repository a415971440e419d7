package security

import (
	"slices"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/lists"
)

// flowClass is the rule for one class of sink.
type flowClass struct {
	class  model.Class
	effect string // what happens to the data, with the sink's name for %s
	rule   *finding.Rule
}

// FlowRule returns the rule that reports a class of sink.
func FlowRule(class model.Class) *finding.Rule { return flowClassOf(class).rule }

func flowClassOf(class model.Class) flowClass {
	return flowClasses[slices.IndexFunc(flowClasses, func(c flowClass) bool { return c.class == class })]
}

var flowRules = lists.Map(flowClasses, func(c flowClass) *finding.Rule { return c.rule })

var flowClasses = []flowClass{
	{model.SQL, "is built into the SQL that %s runs", &finding.Rule{
		ID: "sql-injection", Title: "SQL injection", Severity: finding.Critical, CWE: []int{89},
		Why: "Whoever supplies the value can rewrite the query, and so read or change any data.",
		Fix: "Pass the value as a bound parameter; choose a table or column from a fixed list.",
	}},
	{model.NoSQL, "can add operators to the query of %s", &finding.Rule{
		ID: "nosql-injection", Title: "NoSQL injection", Severity: finding.High, CWE: []int{943},
		Why: "An object such as {\"$ne\": null} in place of a text makes the query match what it should not.",
		Fix: "Convert the value to a string or number first, or wrap it in $eq.",
	}},
	{model.Command, "becomes part of the command that %s runs", &finding.Rule{
		ID: "command-injection", Title: "Command injection", Severity: finding.Critical, CWE: []int{78},
		Why: "Whoever supplies the value can run their own commands on the machine.",
		Fix: "Run a fixed program with a list of arguments, and no shell.",
	}},
	{model.Code, "is evaluated as code by %s", &finding.Rule{
		ID: "code-injection", Title: "Code injection", Severity: finding.Critical, CWE: []int{94},
		Why: "Whoever supplies the value can run their own code in the process.",
		Fix: "Parse the value as data, or choose a function from a fixed table.",
	}},
	{model.Template, "is compiled as a template by %s", &finding.Rule{
		ID: "template-injection", Title: "Template injection", Severity: finding.Critical, CWE: []int{1336, 94},
		Why: "A template can call into the program, so its author can run code on the server.",
		Fix: "Keep the template constant, and pass the value as a variable.",
	}},
	{model.LDAP, "is built into the LDAP search of %s", &finding.Rule{
		ID: "ldap-injection", Title: "LDAP injection", Severity: finding.High, CWE: []int{90},
		Why: "Whoever supplies the value can rewrite the filter, and match other people's entries.",
		Fix: "Escape the value with the library's filter encoder.",
	}},
	{model.XPath, "is built into the XPath of %s", &finding.Rule{
		ID: "xpath-injection", Title: "XPath injection", Severity: finding.High, CWE: []int{643},
		Why: "Whoever supplies the value can rewrite the expression, and read the whole document.",
		Fix: "Pass the value as an XPath variable.",
	}},
	{model.Header, "is written to a response header by %s", &finding.Rule{
		ID: "header-injection", Title: "Header injection", Severity: finding.Medium, CWE: []int{113},
		Why: "A line break or a chosen name lets the sender add headers, such as cookies, to the response.",
		Fix: "Check the value against a fixed list or pattern, or percent-encode it.",
	}},
	{model.Log, "is logged with its line breaks by %s", &finding.Rule{
		ID: "log-injection", Title: "Log injection", Severity: finding.Low, CWE: []int{117},
		Why: "A line break in the value forges a log entry.",
		Fix: "Log the value quoted or as a structured field, or remove line breaks.",
	}},
	{model.XSS, "reaches a page as HTML in %s", &finding.Rule{
		ID: "xss", Title: "Cross-site scripting", Severity: finding.High, CWE: []int{79},
		Why: "Markup in the value runs as script in the browser of whoever views the page.",
		Fix: "Escape the value for HTML, or write it through a template that escapes.",
	}},
	{model.Path, "chooses the file that %s opens", &finding.Rule{
		ID: "path-traversal", Title: "Path traversal", Severity: finding.High, CWE: []int{22},
		Why: "A name with ../ or a leading slash reaches files outside the intended folder.",
		Fix: "Keep only the base name, or resolve the path and check that it lies in the folder.",
	}},
	{model.SSRF, "chooses the host that %s contacts", &finding.Rule{
		ID: "ssrf", Title: "Server-side request forgery", Severity: finding.High, CWE: []int{918},
		Why: "The sender can make the server call internal services that they cannot reach themselves.",
		Fix: "Fix the host in the code, or check the parsed host against a fixed list.",
	}},
	{model.Redirect, "chooses the site that %s redirects to", &finding.Rule{
		ID: "open-redirect", Title: "Open redirect", Severity: finding.Medium, CWE: []int{601},
		Why: "A link to your site can then lead people to any other.",
		Fix: "Redirect to a fixed path, or check the parsed host against a fixed list.",
	}},
	{model.Deserialization, "is deserialized by %s", &finding.Rule{
		ID: "unsafe-deserialization", Title: "Unsafe deserialization", Severity: finding.Critical, CWE: []int{502},
		Why: "This format can build any object, so loading it can run code.",
		Fix: "Use a data-only format such as JSON, or the library's safe loader.",
	}},
	{model.XXE, "is parsed with external entities allowed by %s", &finding.Rule{
		ID: "xxe", Title: "XML external entities", Severity: finding.High, CWE: []int{611},
		Why: "An entity in the document can read the server's files or call internal services.",
		Fix: "Turn off document types and external entities in the parser.",
	}},
	{model.Prototype, "chooses the nested keys that are written in %s", &finding.Rule{
		ID: "prototype-pollution", Title: "Prototype pollution", Severity: finding.High, CWE: []int{1321},
		Why: "A key such as __proto__ changes every object in the process.",
		Fix: "Refuse the keys __proto__, constructor and prototype, or use a Map.",
	}},
	{model.Regex, "can make the regular expression in %s run for very long", &finding.Rule{
		ID: "regex-injection", Title: "Regular expression denial of service", Severity: finding.Medium, CWE: []int{1333},
		Why: "A crafted pattern, or a crafted text for a pattern with nested repetition, ties up the process.",
		Fix: "Escape the value before it becomes a pattern, and do not nest repetitions.",
	}},
	{model.MassAssignment, "chooses which fields %s sets", &finding.Rule{
		ID: "mass-assignment", Title: "Mass assignment", Severity: finding.Medium, CWE: []int{915},
		Why: "The sender can set fields that the form does not offer, such as a role or an owner.",
		Fix: "Copy the permitted fields by name.",
	}},
	{model.TrustBoundary, "is stored unchecked by %s", &finding.Rule{
		ID: "trust-boundary", Title: "Unchecked data in the session", Severity: finding.Low, CWE: []int{501},
		Why: "Later code trusts what the session holds.",
		Fix: "Validate the value first, or store the record's own id.",
	}},
}
