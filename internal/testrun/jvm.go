package testrun

import (
	"context"
	"fmt"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// quickJVM suits a build tool, which ends before the optimising compiler pays off.
const quickJVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"

var jvmPatterns = sync.OnceValue(func() (patterns struct{ offline, crash, compiler, advice *regexp.Regexp }) {
	patterns.offline = regexp.MustCompile(`(?m)^.*(in offline mode|for offline mode|Plugin \[id: .* was not found).*`)
	patterns.crash = regexp.MustCompile(`forked VM terminated|error in the forked process|timeout in the fork|Test Executor \d+' finished with non-zero|Could not complete execution`)
	patterns.compiler = regexp.MustCompile(`(?m)^.*\.java:(\[\d+,\d+\]|\d+: error).*(\n.*){0,4}`)
	// What a build tool prints after the cause, and would fill the end of the output with.
	patterns.advice = regexp.MustCompile(`(?m)^\[ERROR\] *(\s+at .*|-> \[Help.*|To see the full.*|Re-run Maven.*|For more information.*|\[Help.*)?\n|^> Run with .*\n`)
	return patterns
})

func (j *job) runMaven(ctx context.Context) error {
	isReport := func(file string) bool {
		return path.Base(path.Dir(file)) == "surefire-reports" && strings.HasPrefix(path.Base(file), "TEST-") && path.Ext(file) == ".xml"
	}
	if err := j.removeStale(isReport); err != nil {
		return err
	}
	command := j.config.Command
	if command == "" && onPath("mvn") == "" && exists(j.session.tree, path.Join(j.Dir, "mvnw")) {
		command = "sh mvnw test"
	} else if command == "" {
		command = "mvn test"
	}
	// The project's own JaCoCo is skipped, since two agents cannot share a JVM.
	args := []string{"--batch-mode", "--quiet", "-Dmaven.test.failure.ignore=true", "-Djacoco.skip=true", "-Dsurefire.failIfNoSpecifiedTests=false"}
	if !j.session.Sandbox.AllowNetwork && !j.session.Sandbox.Disabled {
		args = append(args, "--offline")
	}
	if j.only != nil {
		args = append(args, "-Dtest="+j.selectedClasses("#"))
	}
	env := []string{"MAVEN_OPTS=" + quickJVM + " -Duser.home=" + os.Getenv("HOME") + " " + j.config.Env["MAVEN_OPTS"]}
	jacoco := j.findJaCoCo()
	if jacoco.agent != "" { // unlike argLine, this adds to the project's JVM arguments
		env = append(env, "JAVA_TOOL_OPTIONS="+j.config.Env["JAVA_TOOL_OPTIONS"]+" "+quote(j.agentOption(jacoco)))
	}
	end, err := j.start(ctx, process{args: shell(command, args...), env: env})
	if err != nil {
		return err
	}
	j.readJUnit(j.find(isReport))
	return j.finishJVM(ctx, end, jacoco, "mvn test")
}

func (j *job) runGradle(ctx context.Context) error {
	command := j.config.Command
	if command == "" {
		program := j.gradle()
		if command = quote(program) + " test"; filepath.IsAbs(program) {
			j.session.dependencies = append(j.session.dependencies, filepath.Dir(filepath.Dir(program)))
		}
	}
	args := []string{"--offline", "--no-daemon", "--continue", "--quiet", "--console=plain", "--init-script", j.session.script("init.gradle"),
		"-Dorg.gradle.configuration-cache=false", "-Dorg.gradle.vfs.watch=false", "-Duser.home=" + os.Getenv("HOME")}
	env := []string{"LINGFLOW_REPORTS=" + j.reports, "LINGFLOW_CLASSES=" + j.selectedClasses(".")}
	if caches := filepath.Join(gradleHome(), "caches"); isDir(filepath.Join(caches, "modules-2")) {
		env, j.session.dependencies = append(env, "GRADLE_RO_DEP_CACHE="+caches), append(j.session.dependencies, caches)
	}
	jacoco := j.findJaCoCo()
	if jacoco.agent != "" {
		env = append(env, "LINGFLOW_AGENT="+j.agentOption(jacoco))
	}
	end, err := j.start(ctx, process{args: shell(`export GRADLE_USER_HOME="$XDG_CACHE_HOME/gradle"; `+command, args...), env: env})
	if err != nil {
		return err
	}
	for _, e := range j.events() {
		if e.Event == "crash" {
			j.fault(Fault{Kind: Crash, Message: e.Message})
			continue
		}
		test := j.locate(j.portable(e.File), e.Name, e.Suites...)
		test.Outcome, test.Message = e.Outcome, e.Message
		j.add(test)
	}
	return j.finishJVM(ctx, end, jacoco, "gradle test")
}

func gradleHome() string {
	if home := os.Getenv("GRADLE_USER_HOME"); home != "" {
		return home
	}
	return filepath.Join(os.Getenv("HOME"), ".gradle")
}

// gradle returns the Gradle that the project's wrapper has downloaded, or else the one on PATH.
func (u *unit) gradle() string {
	for line := range strings.Lines(readText(u.session.tree, path.Join(u.Dir, "gradle/wrapper/gradle-wrapper.properties"))) {
		if address, found := strings.CutPrefix(strings.TrimSpace(line), "distributionUrl"); found {
			distribution := filepath.Join(gradleHome(), "wrapper", "dists", strings.TrimSuffix(path.Base(address), ".zip"))
			if program := lastMatch(filepath.Join(distribution, "*", "*", "bin", "gradle")); program != "" {
				return resolved(program)
			}
		}
	}
	return "gradle"
}

func lastMatch(pattern string) string {
	matches, _ := filepath.Glob(pattern) // a home folder that spoils the pattern has no match
	if len(matches) == 0 {
		return ""
	}
	return matches[len(matches)-1]
}

// selectedClasses returns patterns for the selected tests, with a separator before a method's name.
func (j *job) selectedClasses(separator string) string {
	var patterns []string
	for _, selector := range j.only {
		pattern := strings.TrimSuffix(path.Base(selector.File), path.Ext(selector.File)) + "*" // and its nested classes
		if selector.reported && token.IsIdentifier(selector.Name) {                            // it may be a display name
			pattern += separator + selector.Name + "*"
		}
		patterns = append(patterns, pattern)
	}
	slices.Sort(patterns)
	return strings.Join(slices.Compact(patterns), ",")
}

func (j *job) finishJVM(ctx context.Context, end ending, tools jacoco, fetch string) error {
	patterns := jvmPatterns()
	end.output = patterns.advice.ReplaceAllString(end.output, "")
	switch offline, errors := patterns.offline.FindString(end.output), patterns.compiler.FindAllString(end.output, -1); {
	case end.status == notFound:
		return j.missingProgram(end)
	case end.status != 0 && offline != "":
		return &EnvironmentError{j.Dir, "something is not downloaded yet (" + j.tidy(offline) + ")", "run once, with the network: " + fetch}
	case end.status != 0 && errors != nil:
		j.fault(Fault{Kind: diagnoseBuild(end.output), Message: strings.Join(errors, "\n")})
		j.unmeasured("the code does not compile")
		return nil
	}
	j.conclude(end, !patterns.crash.MatchString(end.output))
	if tools.agent == "" {
		return nil
	}
	return j.reportJaCoCo(ctx, tools)
}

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
	j.session.dependencies = append(j.session.dependencies, tools.agent, tools.cli)
	return tools
}

func (u *unit) jacocoInstall() string {
	if u.Runner == Maven || onPath("mvn") != "" {
		const get = "mvn dependency:get -Dartifact=org.jacoco:org.jacoco.%s:" + jacocoVersion + ":jar:%s"
		return fmt.Sprintf(get+" && "+get, "agent", "runtime", "cli", "nodeps")
	}
	return fmt.Sprintf(`d=$(mktemp -d) && echo 'repositories{mavenCentral()};configurations{j};dependencies{j "org.jacoco:org.jacoco.agent:%[1]s:runtime",`+
		`"org.jacoco:org.jacoco.cli:%[1]s:nodeps"};configurations.j.files' >$d/build.gradle && %s -p $d help`, jacocoVersion, quote(u.gradle()))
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
	if slices.Sort(includes); includes == nil {
		includes = []string{"*"}
	}
	return fmt.Sprintf("-javaagent:%s=destfile=%s,includes=%s", tools.agent, filepath.Join(j.reports, "jacoco.exec"), strings.Join(slices.Compact(includes), ":"))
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
	end, err := j.execute(ctx, process{args: shell(`"${JAVA_HOME:+$JAVA_HOME/bin/}java" `+quickJVM+" -jar "+quote(tools.cli), args...)})
	if end.status != 0 {
		j.unmeasured("JaCoCo failed: " + j.tidy(end.tail()))
	} else if err == nil {
		j.readCoverage(j.reports, "jacoco.xml")
	}
	return err
}
