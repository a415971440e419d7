package testrun

import (
	"cmp"
	"context"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
)

// quickJVM suits a build tool, which ends before the optimising compiler pays off.
const quickJVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"

var (
	jvmOffline       = pattern(`(?m)^.*(in offline mode|for offline mode|Plugin \[id: .* was not found).*`)
	jvmCrash         = pattern(`forked VM terminated|error in the forked process|timeout in the fork|Test Executor \d+' finished with non-zero|Could not complete execution`)
	javacError       = pattern(`(?m)^.*\.java:(\[\d+,\d+\]|\d+: error).*(\n.*){0,4}`)
	mavenTestFailure = pattern(`Failed to execute goal .*There are test failures`)
	// What a build tool prints after the cause, and would fill the end of the output with.
	jvmAdvice = pattern(`(?m)^\[ERROR\] *(\s+at .*|-> \[Help.*|To see the full.*|Re-run Maven.*|For more information.*|\[Help.*)?\n|^> Run with .*\n`)
)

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
		env = append(env, "JAVA_TOOL_OPTIONS="+j.config.Env["JAVA_TOOL_OPTIONS"]+" "+strs.ShellWord(j.agentOption(jacoco)))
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
		if command = strs.ShellWord(program) + " test"; filepath.IsAbs(program) {
			j.session.readable = append(j.session.readable, filepath.Dir(filepath.Dir(program)))
		}
	}
	args := []string{"--offline", "--no-daemon", "--continue", "--quiet", "--console=plain", "--init-script", j.session.script("init.gradle"),
		"-Dorg.gradle.configuration-cache=false", "-Dorg.gradle.vfs.watch=false", "-Duser.home=" + os.Getenv("HOME")}
	env := []string{"LINGFLOW_REPORTS=" + j.reports, "LINGFLOW_CLASSES=" + j.selectedClasses(".")}
	if caches := filepath.Join(gradleHome(), "caches"); isDir(filepath.Join(caches, "modules-2")) {
		env, j.session.readable = append(env, "GRADLE_RO_DEP_CACHE="+caches), append(j.session.readable, caches)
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
		test := j.identify(j.withoutPaths(e.File), e.Name, e.Suites...)
		test.Outcome, test.Message = e.Outcome, e.Message
		j.add(test)
	}
	return j.finishJVM(ctx, end, jacoco, "gradle test")
}

func gradleHome() string {
	return cmp.Or(os.Getenv("GRADLE_USER_HOME"), filepath.Join(os.Getenv("HOME"), ".gradle"))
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

// selectedClasses returns patterns for the selected tests, with a separator before a method's name.
func (j *job) selectedClasses(separator string) string {
	var patterns []string
	for _, selector := range j.only {
		name := strings.TrimSuffix(path.Base(selector.File), path.Ext(selector.File)) + "*" // and its nested classes
		if selector.reported && token.IsIdentifier(selector.Name) {                         // it may be a display name
			name += separator + selector.Name + "*"
		}
		patterns = append(patterns, name)
	}
	return strings.Join(lists.Union(patterns), ",")
}

func (j *job) finishJVM(ctx context.Context, end exit, tools jacoco, fetch string) error {
	end.output = jvmAdvice().ReplaceAllString(end.output, "")
	switch offline, compileErrors := jvmOffline().FindString(end.output), javacError().FindAllString(end.output, -1); {
	case end.status == notFound:
		return j.missingProgram(end)
	case end.status != 0 && offline != "":
		return &EnvironmentError{j.Dir, "something is not downloaded yet (" + j.clean(offline) + ")", "run once, with the network: " + fetch}
	case end.status != 0 && compileErrors != nil:
		j.fault(Fault{Kind: diagnoseBuild(end.output), Message: strings.Join(compileErrors, "\n")})
		j.unmeasured("the code does not compile")
		return nil
	}
	// The build was told to ignore failing tests, so they explain its status only if the project overrules that.
	j.failed = j.failed && mavenTestFailure().MatchString(end.output)
	j.checkExit(end, !jvmCrash().MatchString(end.output))
	if tools.agent == "" {
		return nil
	}
	return j.reportJaCoCo(ctx, tools)
}
