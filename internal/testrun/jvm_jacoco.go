package testrun

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
)

// jacoco holds the paths of JaCoCo's agent and command line.
type jacoco struct{ agent, cli string }

const jacocoVersion = "0.8.14"

// findJaCoCo looks in Maven's and Gradle's caches, if coverage is asked for.
func (j *job) findJaCoCo() jacoco {
	if !j.coverage {
		return jacoco{}
	}
	find := func(artifact, classifier string) string {
		name := artifact + "-*-" + classifier + ".jar"
		candidates, _ := filepath.Glob(filepath.Join(os.Getenv("HOME"), ".m2", "repository", "org", "jacoco", artifact, "*", name))
		cached, _ := filepath.Glob(filepath.Join(gradleHome(), "caches", "modules-2", "files-2.1", "org.jacoco", artifact, "*", "*", name))
		if candidates = append(candidates, cached...); len(candidates) == 0 {
			return ""
		}
		return resolved(slices.MaxFunc(candidates, func(a, b string) int {
			return strings.Compare(fmt.Sprintf("%64s", filepath.Base(a)), fmt.Sprintf("%64s", filepath.Base(b))) // 0.8.14 after 0.8.9
		}))
	}
	tools := jacoco{find("org.jacoco.agent", "runtime"), find("org.jacoco.cli", "nodeps")}
	if tools.agent == "" || tools.cli == "" {
		j.unmeasured("JaCoCo is not downloaded; run: " + j.jacocoInstall())
		return jacoco{}
	}
	j.session.readable = append(j.session.readable, tools.agent, tools.cli)
	return tools
}

func (u *unit) jacocoInstall() string {
	if u.Runner == Maven || onPath("mvn") != "" {
		const get = "mvn dependency:get -Dartifact=org.jacoco:org.jacoco.%s:" + jacocoVersion + ":jar:%s"
		return fmt.Sprintf(get+" && "+get, "agent", "runtime", "cli", "nodeps")
	}
	return fmt.Sprintf(`d=$(mktemp -d) && echo 'repositories{mavenCentral()};configurations{j};dependencies{j "org.jacoco:org.jacoco.agent:%[1]s:runtime",`+
		`"org.jacoco:org.jacoco.cli:%[1]s:nodeps"};configurations.j.files' >$d/build.gradle && %s -p $d help`, jacocoVersion, strs.ShellWord(u.gradle()))
}

// agentOption instruments only the project's own packages, which spares the build tool.
func (j *job) agentOption(tools jacoco) string {
	var includes []string
	for _, file := range j.session.files {
		if _, class, found := strings.Cut("/"+file, "/java/"); found && j.owns(file) {
			parts := strings.Split(strings.TrimSuffix(class, ".java"), "/")
			includes = append(includes, strings.Join(parts[:max(1, min(3, len(parts)-1))], ".")+"*")
		}
	}
	if includes == nil {
		includes = []string{"*"}
	}
	return fmt.Sprintf("-javaagent:%s=destfile=%s,includes=%s", tools.agent, filepath.Join(j.reports, "jacoco.exec"), strings.Join(lists.Union(includes), ":"))
}

func (j *job) reportJaCoCo(ctx context.Context, tools jacoco) error {
	args := []string{"report", filepath.Join(j.reports, "jacoco.exec"), "--quiet", "--xml", filepath.Join(j.reports, "jacoco.xml")}
	for _, file := range j.find(func(file string) bool { return path.Ext(file) == ".class" }) {
		for _, classes := range []string{"/target/classes/", "/build/classes/java/main/"} {
			if module, _, found := strings.Cut("/"+file, classes); found && !slices.Contains(args, j.session.Dir+module+classes) {
				args = append(args, "--classfiles", j.session.Dir+module+classes)
			}
		}
	}
	end, err := j.execute(ctx, process{args: shell(`"${JAVA_HOME:+$JAVA_HOME/bin/}java" `+quickJVM+" -jar "+strs.ShellWord(tools.cli), args...)})
	if end.status != 0 {
		j.unmeasured("JaCoCo failed: " + j.clean(end.tail()))
	} else if err == nil {
		j.readCoverage(j.reports, "jacoco.xml")
	}
	return err
}
