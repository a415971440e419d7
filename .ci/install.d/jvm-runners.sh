# Gradle, and a Maven repository with what the Java test projects need: the sandbox has no network.
need_packages maven
rm -rf gradle warm
micromamba create --quiet --yes --no-deps --prefix "$PWD/gradle" --channel conda-forge gradle=8.11.1
jacoco=0.8.14
maven() { mvn --batch-mode --quiet -Dmaven.repo.local="$TOOLS/jvm-runners/repository" "$@"; }
cp -r "$REPO/internal/testrun/testdata/maven" warm
(cd warm && maven test -Dmaven.test.failure.ignore >/dev/null)
maven dependency:get -Dtransitive=false -Dartifact=org.jacoco:org.jacoco.agent:$jacoco:jar:runtime
maven dependency:get -Dtransitive=false -Dartifact=org.jacoco:org.jacoco.cli:$jacoco:jar:nodeps
rm -r warm
