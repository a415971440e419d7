# Adds the other roles that the manual's commands ask for to the scripted agents of runs and teams.
. "$REPO/e2e/testdata/reviews/fixtures/answers.sh"
planner() { echo '{"approach": "Multiply.", "files": [{"path": "calc.py", "change": "add double"}], "dependencies": [], "database": [], "api": []}'; }
architect() { answer; }
security_reviewer() { answer; }
advocate() {
	reason="{\"claim\": \"It is short.\", \"evidence\": {\"path\": \"$CITED\", \"line\": 1, \"quote\": \"$QUOTE\"}}"
	echo "{\"reasons\": [$reason, $reason, $reason], \"confidence\": 9}"
}
critic() {
	attack='{"severity": "minor", "attack": "It could be slow.", "evidence": null, "experiment": "Time it."}'
	echo "{\"attacks\": [$attack, $attack, $attack]}"
}
judge() { echo '{"verdict": "likely", "reason": "It is built from the request.", "citation": {"path": "web.py", "line": 10, "quote": "os.system("}}'; }
auditor() { echo '{"assessments": []}'; }
orchestrator() { echo '{"choice": "50% to analysis", "reason": "Both matter."}'; }
