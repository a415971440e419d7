package architecture

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/terminal"
)

// The sizes that a change may have without a review.
const (
	MostFiles = 3
	mostLines = 100
)

const authentication = "authentication"

// threatAreas get the STRIDE questions. Words such as token, session and charge have too many other senses.
var threatAreas = [...]struct {
	name  string
	words strs.List
}{
	{"payments", "payment payout billing invoice refund stripe paypal braintree adyen alipay 支付 退款 付款"},
	{authentication, "auth authenticate authenticated authentication authorize authorization authn authz login logout signin password passwd " +
		"credential jwt oauth oidc saml sso totp mfa bcrypt argon csrf rbac 登录 密码 认证 鉴权"},
	{"data-pipelines", "etl pipeline ingest ingestion airflow kafka pyspark flink dagster prefect dbt bigquery 数据管道"},
}

// triggers keeps those that have a detail.
func triggers(all ...Trigger) []Trigger {
	kept := []Trigger{}
	for _, trigger := range all {
		if trigger.Detail != "" {
			kept = append(kept, Trigger{trigger.Name, redact.Text(trigger.Detail)})
		}
	}
	return kept
}

// labelled returns "label (evidence)", or "" without evidence.
func labelled(label, evidence string) string {
	if evidence == "" {
		return ""
	}
	return label + " (" + evidence + ")"
}

func over(count, most int, noun string) string {
	if count <= most {
		return ""
	}
	return fmt.Sprintf("%d %s", count, noun)
}

func (c *comparison) architectureTriggers() []Trigger {
	var names []string
	for _, dependency := range c.dependencies {
		names = append(names, dependency.Name)
	}
	api := cmp.Or(firstPath(c.brokenRoutes), firstPath(c.brokenExports), c.firstFile(isAPIDefinition))
	if len(c.addedRoutes) > 0 {
		api = nameOfRoute(c.addedRoutes[0])
	}
	return triggers(
		Trigger{"files", over(len(c.edits), MostFiles, "files")},
		Trigger{"dependency", cmp.Or(labelled("a new dependency", strings.Join(terminal.FirstOf(names, 3), ", ")), labelled("an unreadable manifest", strings.Join(c.unreadManifests, ", ")))},
		Trigger{"database", labelled("the database", c.schemaChange())},
		Trigger{"api", labelled("the API", api)},
	)
}

func (c *comparison) securityTriggers(authenticationSign string) []Trigger {
	lines := 0
	for _, e := range c.edits {
		lines += len(e.before.changed) + len(e.after.changed)
	}
	return triggers(
		Trigger{"lines", over(lines, mostLines, "lines")},
		Trigger{authentication, labelled(authentication, authenticationSign)},
		Trigger{"database", labelled("the database", cmp.Or(c.schemaChange(), firstPlace(c.queries)))},
		Trigger{"outside-api", labelled("an outside API", firstPlace(c.outside))},
		Trigger{"configuration", labelled("configuration", c.firstFile(isConfiguration))},
	)
}

func (c *comparison) schemaChange() string {
	if len(c.addedColumns) > 0 {
		return c.addedColumns[0].table + "." + c.addedColumns[0].name
	}
	return cmp.Or(firstPath(c.brokenColumns), c.firstFile(func(file string) bool {
		return path.Ext(file) == ".sql" || (isMigration(file) && !layout.IsProse(file))
	}))
}

func firstPath(found []finding.Finding) string {
	if len(found) == 0 {
		return ""
	}
	return found[0].Path
}

func firstPlace(nodes []ir.Node) string {
	if len(nodes) == 0 {
		return ""
	}
	return location(nodes[0])
}

func (c *comparison) firstFile(matches func(string) bool) string {
	for _, e := range c.edits {
		if !e.after.isTest && !e.before.isTest && matches(e.path()) {
			return e.path()
		}
	}
	return ""
}

func isAPIDefinition(file string) bool {
	extension := path.Ext(file)
	return strs.OneOf(extension, ".proto", ".graphql", ".graphqls", ".thrift") ||
		(strs.OneOf(extension, ".json", ".yaml", ".yml") && strs.ContainsFold(path.Base(file), "openapi", "swagger"))
}

// isConfiguration reports whether a file sets up the running product or its deployment. A tool's settings do not.
func isConfiguration(file string) bool {
	base := strings.ToLower(path.Base(file))
	stem, _, _ := strings.Cut(base, ".")
	switch {
	case layout.IsProse(file) || layout.IsManifest(file) || layout.IsRunnerConfig(file):
		return false
	case layout.IsCI(file) || strs.OneOf(path.Ext(base), ".env", ".ini", ".conf", ".cfg", ".properties", ".tf", ".tfvars"):
		return true
	}
	return strs.HasPrefix(base, ".env.", "dockerfile", "docker-compose", "compose.y") || strs.OneOf(stem, "config", "configuration", "settings", "appsettings") ||
		(strings.HasPrefix(stem, "application") && strs.OneOf(path.Ext(base), ".yml", ".yaml")) ||
		strs.HasSuffix(file, "Config.java", "Configuration.java") || inFolder("config configs conf settings k8s helm deploy", file)
}

// signsOfAreas returns, for each threat area that the change touches, where it does.
// Lines that are removed count, since taking a guard away leaves no other trace.
func (c *comparison) signsOfAreas() map[string]string {
	signs := map[string]string{}
	for _, e := range c.edits {
		for _, v := range []*version{&e.after, &e.before} {
			names := v.changedNames()
			for _, area := range threatAreas {
				if signs[area.name] == "" && wordAmong(area.words, names) != "" {
					signs[area.name] = v.Path
				}
			}
		}
	}
	return signs
}

// changedNames returns the path of changed code, and the names on and around its changed lines. Comments say too much.
func (v *version) changedNames() string {
	if v.code == nil || len(v.changed) == 0 {
		return ""
	}
	var names strings.Builder
	names.WriteString(v.Path)
	v.code.Root().Walk(func(node ir.Node) bool {
		if !v.touches(node) || node.Role() == ir.Doc {
			return false
		}
		if node.Kind() != ir.String || !strings.Contains(node.Text(), " ") {
			names.WriteString(" " + node.Text())
		}
		return true
	})
	return names.String()
}
